"""Runs the command given, beside an outlet like a DSI-24 that nothing marks as simulated."""

import subprocess
import sys
import time

import numpy as np

from bcityper.acquisition.lsl import load_lsl

LABELS = "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG"

if __name__ == "__main__":
    lsl, rng = load_lsl(), np.random.default_rng(0)
    info = lsl.StreamInfo("WS-default", "EEG", 24, 300, "float32", "plain")
    info.set_channel_labels(LABELS.split())
    outlet, start_s, sent = lsl.StreamOutlet(info), lsl.local_clock(), 0
    with subprocess.Popen(sys.argv[1:]) as command:
        while command.poll() is None:
            while start_s + (sent + 9) / 300 < lsl.local_clock():
                sent += 9
                outlet.push_chunk(rng.normal(0, 10, (9, 24)).astype(np.float32), start_s + sent / 300)
            time.sleep(0.01)
    sys.exit(command.returncode)
