"""Runs a large language model in a process of its own, so that it can never hold up a flash."""

import json
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from bcityper.errors import BcityperError
from bcityper.language.advice import CONTEXT_READ, Advice

DEFAULT_LARGE_MODEL = "HuggingFaceTB/SmolLM2-135M"
CACHED_CONTEXTS = 5000


class Advisor:
    """Gives `Advice` from `model`, a folder or a name on the Hugging Face hub. Fetches only if `download`.

    If the model fails in the background, typing goes on without it, and `problem` says why.
    """

    def __init__(self, model: str | Path = DEFAULT_LARGE_MODEL, download: bool = False) -> None:
        command = [
            sys.executable,
            "-P",
            "-m",
            "bcityper.language.advice_process",
            str(model_folder(model, download)),
        ]
        self.problem = ""
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        self._guesses = lru_cache(CACHED_CONTEXTS)(self._ask)
        self._asking = threading.Lock()
        self._changed = threading.Condition()
        self._wanted: deque[str] = deque()
        self._ready: dict[str, Advice] = {}
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="advisor", daemon=True)
        self._thread.start()

    def request(self, texts: Iterable[str]) -> None:
        """Start on `texts`, in order, in place of any that are still waiting. Returns at once."""
        with self._changed:
            self._wanted = deque(texts)
            self._changed.notify()

    def collect(self) -> list[Advice]:
        """The advice finished since the last call. Returns at once."""
        with self._changed:
            ready, self._ready = self._ready, {}
        return list(ready.values())

    def advice(self, text: str) -> Advice:
        """Wait for the advice on what follows `text`, which is empty or ends in a space."""
        return Advice(text, self._guesses(text[-CONTEXT_READ:]))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._process.kill()
        self._thread.join()
        with suppress(OSError), self._process:  # closes the pipes, which may be broken
            pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                text = self._wanted.popleft()
            try:
                advice = self.advice(text)
            except BcityperError as error:
                self.problem = "" if self._closed else str(error)
                return
            with self._changed:
                self._ready[text] = advice

    def _ask(self, context: str) -> dict[str, float]:
        assert self._process.stdin and self._process.stdout
        with self._asking:
            with suppress(OSError):  # a process that has stopped may still have said why
                print(json.dumps(context), file=self._process.stdin, flush=True)
            answer = json.loads(self._process.stdout.readline() or '"its process has stopped"')
        if isinstance(answer, str):
            raise BcityperError(
                f"The large language model failed: {answer}\n"
                "Name a folder with a causal model in safetensors files, or use the 'default' language model."
            )
        return answer


def model_folder(model: str | Path, download: bool) -> Path:
    """Where a transformers model is on this computer, once it is known that the extra is there to run it."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise BcityperError("The large language model needs an extra. Run: uv pip install torch transformers")
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _from_hub(str(model), download)
    if not (folder / "config.json").is_file():
        raise BcityperError(f"{model} has no config.json. Name a folder that transformers saved a model in.")
    return folder.absolute()


def _from_hub(name: str, download: bool) -> Path:
    from huggingface_hub import snapshot_download

    files = ["*.json", "*.txt", "*.safetensors", "tokenizer.model"]
    try:
        return Path(snapshot_download(name, allow_patterns=files, local_files_only=not download))
    except (OSError, ValueError) as error:
        if download:
            raise BcityperError(
                f"'{name}' could not be downloaded. Check the name and the network."
            ) from error
        fetch = "Add --download" if name == DEFAULT_LARGE_MODEL else f"Run 'hf download {name}'"
        raise BcityperError(
            f"'{name}' is neither a folder nor a model on this computer.\n"
            f"{fetch} to fetch it from huggingface.co."
        ) from error
