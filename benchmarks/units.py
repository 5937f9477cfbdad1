"""`subword` with morphemes, and with byte pairs, in place of character n-grams.

python benchmarks/units.py DATA [--languages de hu] [--units n-grams morphemes pairs]

Byte pairs need the `encoders` extra.
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import numpy as np
from harness import header, large_inputs, read_lines, row
from results import translation

import isogloss
from isogloss.morphology.learning import learn
from isogloss.text.tokenizer import Tokenizer

MERGES = 10_000
SETTINGS = {"method": "subword", "dim": 100, "epochs": 5, "window": 20}  # As in quality.py.

Cutter = Callable[[list[str]], list[list[str]]]


def morphemes(counts: Counter, headwords: list[str]) -> Cutter:
    """A stem is named by its lemma, so that its allomorphs share a row."""
    morphology = learn(dict(counts.most_common()), headwords)
    return lambda words: [
        [f"{m.kind} {each.lemma if m.kind == 'stem' else m.text}" for m in each.morphemes]
        for each in morphology.analyse(words)
    ]


def pairs(counts: Counter, _: list[str]) -> Cutter:
    import tokenizers

    model = tokenizers.Tokenizer(tokenizers.models.BPE())
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=MERGES, show_progress=False)
    # Damped counts leave frequent words in pieces, which rare words can share.
    words = [f"<{word}>" for word, count in counts.items() for _ in range(count.bit_length())]
    model.train_from_iterator(words, trainer)
    return lambda words: [each.tokens for each in model.encode_batch([f"<{w}>" for w in words])]


class Units:
    """Stands in for the n-grams. A word is cut as in the language that uses it most."""

    def __init__(self, counts: list[Counter], cutters: list[Cutter]) -> None:
        self.counts, self.cutters, self.known = counts, cutters, {}

    def of(self, words: Sequence[str]) -> list[list[int]]:
        for side, cut in enumerate(self.cutters):
            new = [w for w in words if w not in self.known and self._side(w) == side]
            self.known.update(zip(new, ([*map(_hash, each)] for each in cut(new)), strict=True))
        return [self.known[word] for word in words]

    def _side(self, word: str) -> int:
        return int(self.counts[1][word] > self.counts[0][word])

    def sizes(self, words: Sequence[str], *_: object) -> np.ndarray:
        return np.array([*map(len, self.of(words))], np.int64)

    def hashes(self, words: Sequence[str], *_: object) -> tuple[np.ndarray, np.ndarray]:
        owners = np.repeat(np.arange(len(words), dtype=np.int32), self.sizes(words))
        return owners, np.array([unit for each in self.of(words) for unit in each], np.uint64)


def _hash(unit: str) -> int:
    return int.from_bytes(hashlib.blake2b(unit.encode(), digest_size=8).digest())


def scored(options: argparse.Namespace, code: str, kind: str) -> list[str]:
    inputs = large_inputs(options.data, code)
    corpora = {each: read_lines(path)[:: options.step] for each, path in inputs["corpora"].items()}
    with ExitStack() as patches:
        if make := {"morphemes": morphemes, "pairs": pairs}.get(kind):
            tokenize = Tokenizer()
            texts = corpora.values()
            counts = [Counter(word for line in text for word in tokenize(line)) for text in texts]
            listed = isogloss.read_dictionary(inputs["dictionaries"][f"{code}:en"], (code, "en"))
            headwords = [word.lower() for word, _ in listed], []
            units = Units(counts, list(map(make, counts, headwords)))
            for name, replacement in {
                "isogloss.training.layout.ngram_counts": units.sizes,
                "isogloss.training.layout.ngram_hashes": units.hashes,
                "isogloss.space.subwords.ngram_hashes": units.hashes,
            }.items():
                patches.enter_context(mock.patch(name, replacement))
        space = isogloss.train(corpora, inputs["dictionaries"], **SETTINGS, threads=options.threads)
        return translation(space, options.data, code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", default=["de", "hu"])
    parser.add_argument("--units", nargs="+", default=["n-grams", "morphemes", "pairs"])
    parser.add_argument("--step", type=int, default=1, help="use only every nth line")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    header("From", "Units", "Words", "P@1", "P@5", "P@10", "Unseen")
    for code in options.languages:
        for kind in options.units:
            row(code, kind, *scored(options, code, kind))


if __name__ == "__main__":
    main()
