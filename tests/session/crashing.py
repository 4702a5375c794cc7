"""Starts real-time sessions for one user all at once, and ends each at a random moment.

Prints, for each, its folder and when the last chunk that it had received arrived.
"""

import json
import multiprocessing
import os
import random
import signal
import sys
import time
from pathlib import Path

import bcityper.acquisition.synthetic  # noqa: F401  (imported before the fork, so that each start is quick)
from bcityper.session.copying import CopyTask, copy
from bcityper.session.writer import SessionWriter
from tests.rigs import simulated_typing

SESSIONS = 8


def session(data_dir, seed, folder, received_s):
    add_chunk = SessionWriter.add_chunk

    def watched(writer, chunk):
        add_chunk(writer, chunk)
        folder.value, received_s.value = writer.folder.name.encode(), chunk.arrived_s

    SessionWriter.add_chunk = watched
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with simulated_typing(data_dir, accelerated=False, headless=True, seed=seed) as setup:
        copy(setup, CopyTask("a phrase that is never finished"))


if __name__ == "__main__":
    forking, rng, running = multiprocessing.get_context("fork"), random.Random(0), []
    for seed in range(SESSIONS):
        shared = forking.RawArray("c", 100), forking.RawValue("d")
        running.append((forking.Process(target=session, args=(Path(sys.argv[1]), seed, *shared)), *shared))
        running[-1][0].start()
    for number, (process, folder, received_s) in enumerate(running):
        while not received_s.value and process.is_alive():
            time.sleep(0.01)
        time.sleep(rng.uniform(0, 1.5))
        os.kill(process.pid, signal.SIGINT if number % 4 == 3 else signal.SIGKILL)
        process.join()
        print(json.dumps([folder.value.decode(), received_s.value]), flush=True)
