"""The `Advisor`'s process: a JSON context in, a JSON line of guesses out, until its input closes."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from bcityper.language.english import word_facts
from bcityper.language.loading import DEFAULT_MODEL
from bcityper.language.model_file import read_model_file


def serve(folder: Path, answers: TextIO) -> None:
    try:
        import torch

        from bcityper.language.large_model import LargeModel

        torch.set_num_threads(1)  # the other cores are for the display and the EEG
        model = LargeModel(folder, word_facts(read_model_file(DEFAULT_MODEL)[0]))
        for line in sys.stdin:
            print(json.dumps(model.guesses(json.loads(line))), file=answers, flush=True)
    except Exception as error:  # whatever it is, the Advisor is the one to report it
        print(json.dumps(f"{type(error).__name__}: {error}".splitlines()[0][:200]), file=answers, flush=True)


if __name__ == "__main__":
    answers = sys.stdout
    with redirect_stdout(sys.stderr):  # libraries print too
        serve(Path(sys.argv[1]), answers)
