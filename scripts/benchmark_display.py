"""How fast the window opens and draws new words, and whether its memory stays flat.

xvfb-run -s "-screen 0 1920x1080x24" python scripts/benchmark_display.py
"""

import argparse
import random
import string
import time

import numpy as np
import psutil

from bcityper.presenter.appearance import Appearance
from bcityper.presenter.painter import Painter
from bcityper.presenter.scene import Scene
from bcityper.presenter.screen import PsychopyScreen

FLASHES_PER_TEXT = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flashes", type=int, default=18_000, help="18,000 is an hour without a pause")
    flashes = parser.parse_args().flashes

    start_s = time.process_time()
    screen = PsychopyScreen(Appearance())
    painter = Painter(Appearance(), screen.size_px, simulated=True)
    print(f"Opened {screen.size_px} in {time.process_time() - start_s:.2f} s of processor time")

    rng, text, costs_ms = random.Random(0), "", []
    for flash in range(1, flashes + 1):
        word = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 25)))
        if flash % FLASHES_PER_TEXT == 0:
            text += word.lower() + " "
        start_s = time.process_time()
        screen.draw(painter.paint(Scene("flash", word, text=text, progress=0.5)))
        screen.flip(lambda: None)
        costs_ms.append(1000 * (time.process_time() - start_s))
        if flash % (flashes // 6) == 0:
            median, p99 = np.percentile(costs_ms, [50, 99])
            memory_mb = psutil.Process().memory_info().rss / 1e6
            print(f"{flash:7} flashes: {memory_mb:.1f} MB; a new word {median:.1f} ms, p99 {p99:.1f} ms")
            costs_ms = []
    screen.close()


if __name__ == "__main__":
    main()
