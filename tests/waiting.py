import time

PATIENCE_S = 120  # for a loaded machine; nothing waits this long when all is well


def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "It never happened."
        time.sleep(0.05)
    return result
