"""Lemmas and families by `analyse`, and what learning them costs.

python benchmarks/lemmas.py DATA [PART ...] [--split dev]

Parts: scores, others (which needs wordfreq and simplemma), peers and speed (the `peers` extra).
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from harness import header, read_lines, row
from lemma_sets import ANNOTATED, CONDITIONS, TEXTS, counts_of, gold_lemmas, lemma_set, score
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from isogloss.morphology.learning import learn
from isogloss.morphology.sounds import to_sounds

HEADWORDS = {"all": "headwords.tsv", "half": "headwords.half.txt", "none": None}
OTHERS = "de:300000", "lez", "id:150000", "ru:150000"  # None of these taught the networks.


def analysed(data: Path, code: str, headwords: Path | None, words: list[str]) -> list[dict]:
    command = [sys.executable, "-m", "isogloss", "analyse", "--language", code, "--json"]
    command += [f"--corpus={code}={data / name}" for name in TEXTS[code]]
    command += [f"--headwords={code}={headwords}"] if headwords else []
    typed = "\n".join(words).encode()
    printed = subprocess.run(command, input=typed, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def scores(options: argparse.Namespace) -> None:
    header("Headwords", *ANNOTATED, "Mean")
    tied = []
    for condition, name in HEADWORDS.items():
        cells = []
        for code in ANNOTATED:
            gold = gold_lemmas(options.data, code, options.split)
            path = name and options.data / "morphology" / "lemmas" / code / name
            listed = {line.split("\t")[0] for line in read_lines(path)} if path else set()
            found = analysed(options.data, code, path, list(gold))
            lemmas = {each["word"]: each["lemma"] for each in found}
            cells.append(score(condition, gold, lemmas, listed))
            tied += [
                (each["confidence"], each["lemma"] in gold[each["word"]])
                for each in found
                if each["listed"] and each["word"] not in listed
            ]
        row(condition, *cells, mean(cells))
    _fifths(tied)


def _fifths(tied: list[tuple[float, bool]]) -> None:
    header("Ties to headwords, in fifths", "Mean confidence", "Right")
    for number, fifth in enumerate(np.array_split(np.array(sorted(tied, reverse=True)), 5), 1):
        row(number, *(100 * fifth.mean(axis=0)))


def others(options: argparse.Namespace) -> None:
    """Beside each score, that of the best cut of first or last letters, where it applies."""
    header("Language", *CONDITIONS, "The best cut, for none")
    for name in OTHERS:
        with tempfile.TemporaryDirectory() as folder:
            known = lemma_set(options.data, name, options.split, Path(folder))
        cells = []
        for condition, headwords in known.headwords.items():
            morphology = learn(known.counts, headwords, known.affixes if headwords else ())
            found = dict(zip(known.gold, morphology.lemmas(known.gold), strict=True))
            cells.append(score(condition, known.gold, found, set(headwords)))
        cuts = [cut for size in range(3, 9) for cut in (slice(size), slice(-size, None))]
        plain = (score("none", known.gold, {w: w[cut] for w in known.gold}, set()) for cut in cuts)
        row(name, *cells, max(plain))


def seconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def _every_lemma(counts: dict[str, int]) -> None:
    learn(counts).lemmas(counts)


def _morfessor(counts: Iterable[str]) -> Any:
    import morfessor

    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data([(1, word) for word in counts])
    model.train_batch(max_epochs=3)
    return model


def peers(options: argparse.Namespace) -> None:
    """Other ways to choose among all the headwords. Each works on sounds, which helps Amharic."""
    random.seed(1)  # Morfessor's.
    table: dict[str, list[float]] = {}
    for code in ANNOTATED:
        with tempfile.TemporaryDirectory() as folder:
            known = lemma_set(options.data, code, options.split, Path(folder))
        headwords = known.headwords["all"]
        listed = dict(zip(to_sounds(headwords), headwords, strict=True))
        model = _morfessor({*to_sounds([*islice(known.counts, 12_000)]), *listed})
        for name, choose in _rules(list(listed), model).items():
            chosen = (listed[choose(word)] for word in to_sounds(list(known.gold)))
            found = dict(zip(known.gold, chosen, strict=True))
            table.setdefault(name, []).append(score("all", known.gold, found, set(headwords)))
    header("Peer", *ANNOTATED, "Mean")
    for name, cells in table.items():
        row(name, *cells, mean(cells))
    best = [max(column) for column in zip(*table.values(), strict=True)]
    row("The best for each language", *best, mean(best))


def _rules(headwords: list[str], model: Any) -> dict[str, Callable[[str], str]]:
    def nearest(word: str, among: list[str]) -> str:
        return extractOne(word, among or headwords, scorer=Indel.normalized_similarity)[0]

    def by_stem(word: str) -> str:
        stem = max(model.viterbi_segment(word)[0], key=len)
        return nearest(word, [each for each in headwords if stem in each])

    def by_stretch(word: str) -> str:
        for size in range(len(word), 1, -1):
            stretches = [word[at : at + size] for at in range(len(word) - size + 1)]
            if sharing := [h for h in headwords if any(each in h for each in stretches)]:
                return nearest(word, sharing)
        return nearest(word, [])

    def by_containing(word: str) -> str:
        inside = [each for each in headwords if each in word]
        return max(inside, key=len) if inside else by_stretch(word)

    return {
        "Morfessor's longest piece, then edit distance": by_stem,
        "Edit distance": lambda word: nearest(word, []),
        "The longest shared stretch": by_stretch,
        "The longest headword inside the word": by_containing,
    }


def speed(options: argparse.Namespace) -> None:
    """Both learn, and end with an analysis of every word."""
    counts, took = counts_of(options.data, "hun", 0), {}
    header("Hungarian words", "Seconds", "Morfessor, three epochs", "Ratio")
    _every_lemma(dict(islice(counts.items(), 100)))
    for size in 1200, 12_000, 120_000:
        words = dict(islice(counts.items(), size))
        took[size] = seconds(_every_lemma, words)
        peer = seconds(_morfessor, words) if size <= 12_000 else None
        row(size, f"{took[size]:.2f}", peer or "", peer / took[size] if peer else "")


def main() -> None:
    parts = {each.__name__: each for each in (scores, others, peers, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
