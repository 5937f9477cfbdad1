"""Fits the networks that judge a word's candidate lemmas, and scores them on the dev sets.

python benchmarks/morphology_fit.py DATA --keep FOLDER --out src/isogloss/morphology

Each language is tried with all its headwords, with half, with none, and with a list of forms, such
as a crowd's dictionary is. No test word is used.
The candidates stay in FOLDER, as they would fill the memory. Empty it when the features change.
"""

import argparse
import pickle
import random
from itertools import product
from pathlib import Path

import numpy as np
from harness import header, row
from lemma_sets import CONDITIONS, LemmaSet, lemma_set, score

from isogloss.core.network import Network, as_json
from isogloss.core.numerics import adam
from isogloss.morphology.clitics import Clitics
from isogloss.morphology.judging import ROUNDS, Trial
from isogloss.morphology.learning import concluded, first_trial
from isogloss.morphology.sounds import to_sounds
from isogloss.morphology.tallies import Book

TEACHING = (
    *("wol", "hun", "lug", "amh", "lug:150000", "ddo", "ntu", "nyb", "en", "en:180000"),
    *("sw:140000", "tr:500000", "fi:50000", "ar:150000", "es:150000", "tl:150000"),
)
SMALL = "wol:20000", "sw:15000", "fi:12000", "tr:15000"  # These teach with no headwords.
# Many dictionaries cite a stem with an affix, such as the Bantu infinitive's, so these do too.
CITED = {
    "lug:150000": "oku{}",
    "sw:140000": "ku{}",
    "wol:20000": "ma{}",
    "ntu": "{}ng",
    "ddo": "{}a",
}
GENERATED = [f"generated:{seed}" for seed in range(4, 8)]  # No real language is so regular.
_WORDS = 1500  # Of one language and condition.
_REST = 0.4  # The weight of the text's other words, whose headwords are mostly missing.
_CANDIDATES, _HIDDEN, _BATCH = 11, 64, 256

Examples = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # Features, real, right, weight.


class Case:
    """A language under one condition: the words that teach, and the rarer ones that are asked."""

    def __init__(self, lemmas: LemmaSet, condition: str) -> None:
        self.lemmas, self.condition = lemmas, condition
        headwords = _forms(lemmas) if condition == "forms" else lemmas.headwords[condition]
        self.listed, self.clitics = set(headwords), Clitics.of(lemmas.counts)
        affixes = lemmas.affixes if condition in ("all", "half") else ()
        self.words, self.trial = first_trial(lemmas.counts, headwords, affixes, self.clitics)
        self.weights = {}
        for known, weight in (lemmas.rest, _REST), (lemmas.gold, 1):
            words = [word for word in known if word not in self.listed]
            self.weights |= dict.fromkeys(_some(words, _WORDS), weight)
        self.rare = sorted(self.weights.keys() - set(self.words))
        book = Book(self.trial.candidates.book.tallies)
        self.asked = Trial(self.rare, self.trial.bases, book, self.trial.rules)

    def examples(self) -> tuple[list[str], Examples]:
        parts = []
        for words, trial in (self.words, self.trial), (self.rare, self.asked):
            features = trial.features()
            rows, real, right, weights = self._labelled(words, trial)
            table = np.stack([each[rows] for each in features.values()], -1).astype(np.float32)
            parts.append((table, real, right, weights))
        table, real, right, weights = map(np.concatenate, zip(*parts, strict=False))
        # A language with few examples counts for more than their number, but not for as much.
        return list(features), (table, real, right, weights / weights.sum() ** 0.5)

    def _labelled(self, words: list[str], trial: Trial) -> Examples:
        """Right is the lemma if it is a candidate, or else a form that leads to it, or none."""
        known = self.lemmas.rest | self.lemmas.gold
        lemmas = dict(zip(to_sounds(list(known)), map(to_sounds, known.values()), strict=False))
        chosen = [at for at, word in enumerate(words) if word in self.weights]
        rows = np.zeros((len(chosen), _CANDIDATES), int)
        real, right = np.zeros((2, *rows.shape), bool)
        order = np.argsort(trial.ties.word, kind="stable")
        bounds = np.searchsorted(trial.ties.word[order], np.arange(len(words) + 1))
        for at, word in enumerate(chosen):
            own = order[bounds[word] : bounds[word + 1]][:_CANDIDATES]
            bases, true = trial.ties.base[own], set(lemmas[trial.forms[word]])
            forms = [trial.forms[base] for base in bases]
            good = np.array([each in true for each in forms])
            if not good.any():
                good = np.array([not true.isdisjoint(lemmas.get(each, ())) for each in forms])
                good &= ~trial.candidates.listed[bases] | (self.condition == "forms")
                good[0] = not good[1:].any()
            rows[at, : len(own)], real[at, : len(own)], right[at, : len(own)] = own, True, good
        return rows, real, right, np.array([self.weights[words[at]] for at in chosen])


def _some(words: list[str], most: int) -> list[str]:
    return random.Random(1).sample(words, min(len(words), most))


def _forms(lemmas: LemmaSet) -> list[str]:
    common, half = list(lemmas.counts)[:10_000], lemmas.headwords["half"]
    return _some(common, len(common) // 4) + _some(half, len(half) // 2)


def _cited(lemmas: LemmaSet, pattern: str) -> LemmaSet:
    every = lemmas.headwords["all"]
    cited = {each: pattern.format(each) for each in _some(every, len(every) * 4 // 5)}
    gold, rest = (
        {word: [cited.get(each, each) for each in own] for word, own in known.items()}
        for known in (lemmas.gold, lemmas.rest)
    )
    return LemmaSet(lemmas.counts, gold, {"cited": list(cited.values())}, rest)


def judged(options: argparse.Namespace, code: str, condition: str, networks: list[Network]) -> Case:
    path = options.keep / f"{code.replace(':', '-')}.{condition}.case"
    if path.exists():
        case = pickle.loads(path.read_bytes())
    else:
        lemmas = lemma_set(options.data, code, "dev", options.keep)
        case = Case(_cited(lemmas, CITED[code]) if condition == "cited" else lemmas, condition)
        path.write_bytes(pickle.dumps(case, 5))
    for network in networks:
        case.trial.judge(network)
        case.asked.judge(network)
    return case


def fit(names: list[str], examples: Examples, steps: int) -> Network:
    """Raise the right candidates' share of each word's softmax."""
    table, real, right, weights = examples
    draw, size = np.random.default_rng(1), len(names) + 1
    hidden = draw.normal(0, size**-0.5, (size, _HIDDEN)).astype(np.float32)
    output, direct = draw.normal(0, 0.1, _HIDDEN).astype(np.float32), np.zeros(size, np.float32)
    seen = table[real]
    network = Network(names, seen.mean(0), seen.std(0) + 1e-3, hidden, output, direct)
    inputs = network.inputs(table)
    moments = [np.zeros((2, *each.shape), np.float32) for each in (hidden, output, direct)]
    batches = draw.choice(len(table), (steps, _BATCH), p=weights / weights.sum())
    for step, batch in enumerate(batches, 1):
        flat = inputs[batch].reshape(-1, size)
        units = np.maximum(flat @ hidden, 0)
        odds = np.where(real[batch], (units @ output + flat @ direct).reshape(_BATCH, -1), -40)
        chances = np.exp(odds - odds.max(1, keepdims=True)) + 1e-12
        good = chances * right[batch]
        errors = chances / chances.sum(1, keepdims=True) - good / good.sum(1, keepdims=True)
        errors = errors.ravel() / _BATCH
        slopes = flat.T @ ((units > 0) * errors[:, None]) * output, errors @ units, errors @ flat
        for weight, slope, own in zip((hidden, output, direct), slopes, moments, strict=False):
            direction, own[0], own[1] = adam(slope + 3e-4 * weight, own[0], own[1], step, 0.9, 0.99)
            weight -= 0.01 * (1 - step / steps) * direction
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the word lists")
    parser.add_argument("--out", type=Path, help="the folder for the networks")
    parser.add_argument("--teaching", nargs="*", default=TEACHING)
    parser.add_argument("--checked", nargs="*", default=[], help="languages that do not teach")
    options = parser.parse_args()
    networks = []
    for number in range(ROUNDS):
        cases = [*product(options.teaching, (*CONDITIONS, "forms")), *product(SMALL, ["none"])]
        cases += [*product(CITED, ["cited"]), *product(GENERATED, ("none", "paradigms"))]
        found = [judged(options, *case, networks).examples() for case in cases]
        examples = tuple(map(np.concatenate, zip(*(each[1] for each in found), strict=False)))
        networks.append(fit(found[0][0], examples, 8000))
        if options.out:
            (options.out / f"round_{number}.json").write_text(as_json(networks[-1]))
    header("Language", *CONDITIONS)
    for code in *options.teaching, *options.checked:
        row(code, *(_score(judged(options, code, each, networks), networks) for each in CONDITIONS))


def _score(case: Case, networks: list[Network]) -> float:
    gold = case.lemmas.gold
    morphology = concluded(case.words, case.trial, case.clitics)
    found = (tie.lemma for tie in morphology.ties(gold, networks))
    return score(case.condition, gold, dict(zip(gold, found, strict=False)), case.listed)


if __name__ == "__main__":
    main()
