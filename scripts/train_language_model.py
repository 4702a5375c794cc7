"""Rebuild the default language model. Needs the dev dependencies and the llm extra.

    python scripts/train_language_model.py DATA/text

The folder holds aac-train.txt, common-voice.txt and self-dialogue.txt. No other file in it is read.
SmolLM2-135M is downloaded for its word vectors. A processor without bfloat16 takes many times longer.
"""

import argparse
import copy
from pathlib import Path

import numpy as np
import torch
from language_training import corpus, export, readouts
from language_training.network import WordNetwork, fit, word_vectors
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from bcityper.language.advisor import DEFAULT_LARGE_MODEL
from bcityper.language.loading import DEFAULT_MODEL, load_language_model
from bcityper.language.model import bits_per_character
from bcityper.language.model_file import SUFFIX, model_bytes
from bcityper.language.symbols import DATA_FOLDER, LETTERS

# The corpora hold next to nothing about being nursed. A language model wrote these lines for this project.
CARE_MESSAGES = Path(__file__).parent / "language_training" / "care_messages.txt"
HOLD_OUT_EVERY = 8
GENERAL_SENTENCES = 1_300_000
MESSAGE_PASSES = 5


def learn_general(network: WordNetwork, sentences: list[list[int]], weights: np.ndarray) -> None:
    """The long stage: about three passes over the general text, more often where `weights` are high."""
    random = np.random.default_rng(0)
    uses = (weights / weights.sum() * GENERAL_SENTENCES + random.random(len(sentences))).astype(int)
    chosen = random.permutation(np.repeat(np.arange(len(sentences)), uses))
    fit(network, corpus.batches(sentences, chosen, 4096, random), rate=0.005, dropout=0.1)


def learn_messages(
    general: WordNetwork, messages: list[list[int]], reminders: list[list[int]]
) -> WordNetwork:
    """A copy that is tuned to `messages`, mixed half and half with `reminders` so that it stays broad."""
    torch.manual_seed(0)
    random, network, count = np.random.default_rng(0), copy.deepcopy(general), len(messages)
    # So far the corpus's frequencies have looked perfect, being counted on the very text that was predicted.
    network.source_weights.data[:] = torch.tensor([0.3, 0.5])
    batches = []
    for _ in range(MESSAGE_PASSES):
        chosen = np.r_[np.arange(count), count + random.integers(len(reminders), size=count)]
        batches += corpus.batches(messages + reminders, random.permutation(chosen), 1024, random)
    fit(network, batches, rate=0.002, dropout=0.4)
    return network


def main(folder: Path, work: Path, output: Path) -> None:
    messages = corpus.read_sentences(folder / "aac-train.txt")
    held_out = messages[::HOLD_OUT_EVERY]
    kept = [message for at, message in enumerate(messages) if at % HOLD_OUT_EVERY]
    general_files = [folder / "common-voice.txt", folder / "self-dialogue.txt"]
    voice, dialogue = map(corpus.read_sentences, general_files)

    in_messages, in_general = corpus.frequencies(kept), corpus.frequencies(voice + dialogue)
    english = corpus.english_frequencies()
    vocabulary = corpus.Vocabulary.choose(in_messages, in_general, english)
    words, general = vocabulary.words, vocabulary.encode(voice + dialogue)
    likeness = corpus.message_likeness(voice + dialogue, in_messages, in_general)

    vectors = word_vectors(words, DEFAULT_LARGE_MODEL)
    shares = torch.tensor([[english[word], in_general[word] + 0.1 * english[word]] for word in words])
    torch.manual_seed(0)
    network = WordNetwork(words, vectors, shares.log())
    checkpoint = work / f"general{SUFFIX}"
    if checkpoint.exists():
        print(f"Going on from {checkpoint}. Delete it to start afresh.")
        network.load_state_dict(load_file(checkpoint))
    else:
        breadth = np.repeat([1.5, 1.0], [len(voice), len(dialogue)])  # the dialogues keep to a few topics
        learn_general(network, general, (0.25 + likeness) * breadth)
        save_file(network.state_dict(), checkpoint)

    reminders = [general[at] for at in np.flatnonzero(likeness > 0.7)]
    broad = [sentence for at, sentence in enumerate(general) if at < len(voice) or likeness[at] > 0.5]
    care = corpus.read_sentences(CARE_MESSAGES)
    trial = work / f"trial{SUFFIX}"
    for path, examples in [(trial, kept), (output / DEFAULT_MODEL.name, messages)]:
        encoded = vocabulary.encode(examples + care)
        tuned = learn_messages(network, encoded, reminders)
        arrays = export.model_arrays(tuned, words, english)
        arrays |= export.pair_arrays(examples + care, voice + dialogue, set(words[: corpus.COMMON_WORDS]))
        arrays |= readouts.ending_arrays(tuned, encoded) | readouts.second_softmax_arrays(
            tuned, encoded, broad
        )
        path.write_bytes(model_bytes(arrays, LETTERS))

    names = export.names(general_files, words, AutoTokenizer.from_pretrained(DEFAULT_LARGE_MODEL).get_vocab())
    (output / "names.txt").write_text("\n".join(names) + "\n", encoding="utf-8")
    phrases = [" ".join(message) for message in held_out if "".join(message).isalpha()]
    bits = bits_per_character(load_language_model(trial), phrases)
    print(f"Before learning the held-out messages: {bits:.3f} bits a character on them.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--work", type=Path, default=Path("dist/language"), help="for the checkpoint")
    parser.add_argument("--output", type=Path, default=DATA_FOLDER)
    arguments = parser.parse_args()
    for made in (arguments.work, arguments.output):
        made.mkdir(parents=True, exist_ok=True)
    main(arguments.folder, arguments.work, arguments.output)
