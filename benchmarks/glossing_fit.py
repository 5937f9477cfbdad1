"""Fits the glosser's networks: one ranks a word's parses, and one an unknown stem's glosses.

    python benchmarks/glossing_fit.py DATA [--save] [--apart]

It learns from a part of each training file of DATA/morphology/igt, and describes the candidates of
sentences that it has not seen. The parts are of several sizes, with and without the morpheme line,
so that the confidences hold for any. The table is of the dev files, and no test file is read.
With --apart, each language is scored by networks that were fitted to the four others.
"""

import argparse
import pickle
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import header, row

import isogloss.glossing
from isogloss.core.network import Network, as_json
from isogloss.core.numerics import adam
from isogloss.formats.field.interlinear.read import read_analysed
from isogloss.formats.sources import Source
from isogloss.glossing.analyser import Analyser, Reading
from isogloss.glossing.candidates import FEATURES
from isogloss.glossing.inventory import Unit
from isogloss.glossing.memory import Memory
from isogloss.glossing.wording import GUESS_FEATURES
from isogloss.text.interlinear import Sentence, Word
from isogloss.text.tokenizer import Tokenizer

LANGUAGES = "ddo", "git", "lez", "ntu", "nyb"
_PARTS = (15, 800), (60, 1200), (250, 1500), (10**6, 2500)  # Sentences learned, and words asked.
_STEPS, _BATCH, _DECAY = 12_000, 96, 1e-4


class Case(NamedTuple):
    """A word's candidates. ``stems`` has, for each with an unknown stem, a case of its guesses."""

    features: np.ndarray
    right: np.ndarray
    stems: dict[int, "Case"]


def read(data: Path, code: str, part: str, track: int) -> list[Sentence]:
    path = data / "morphology" / "igt" / code / f"{code}-{part}-track{track}-uncovered"
    return read_analysed(Source.of(path), (code, "en"))


def cases(known: list[Sentence], asked: list[Sentence]) -> Iterator[Case]:
    analyser = Analyser(Memory(Tokenizer().normalize))
    analyser.learn(known)
    for sentence in asked:
        reading = Reading(analyser, sentence._replace(words=[Word(w.text) for w in sentence.words]))
        for at, (token, found) in enumerate(zip(reading.tokens, reading.found, strict=True)):
            if not ((gold := sentence.words[token.item].approved) and found.parses):
                continue
            wanted = [each.gloss for each in gold.morphs]
            offered = [[each.gloss for each in units] for units in found.units]
            right, stems = np.array([each == wanted for each in offered]), {}
            for number, own in enumerate(offered if wanted not in offered else ()):
                fits = len(own) == len(wanted) and own.count("") == 1
                if fits and all(a in ("", b) for a, b in zip(own, wanted, strict=True)):
                    stem, right[number] = own.index(""), True
                    glosses, table = reading.guesses(at, found.units[number][stem].piece)
                    stems[number] = Case(table, np.array(glosses) == wanted[stem], {})
            yield Case(reading.features(at), right, stems)
            # The words before are as the glosser would have them: right where it can be.
            units: tuple[Unit, ...] = found.units[int(right.argmax())]
            reading.settle(at, units)


def training_cases(sentences: list[Sentence], draw: random.Random) -> Iterator[Case]:
    if len(sentences) < 100:  # So small a file is asked in turns.
        for turn in range(6):
            known = [each for at, each in enumerate(sentences) if at % 6 != turn]
            yield from cases(known, sentences[turn::6])
        return
    for size, words in _PARTS:
        drawn = draw.sample(sentences, len(sentences))
        asked = int(np.searchsorted(np.cumsum([len(each.words) for each in drawn]), words))
        yield from cases(drawn[asked : asked + size], drawn[:asked])


def gather(data: Path) -> tuple[dict, dict]:
    training, dev, draw = defaultdict(list), {}, random.Random(1)
    for code in LANGUAGES:
        for track in 2, 1:
            sentences, asked = read(data, code, "train", track), read(data, code, "dev", 2)[:250]
            training[code] += training_cases(sentences, draw)
            marks = sum(word.is_punctuation for each in asked for word in each.words)
            parts = (
                {f"track {track}": sentences} | {"first 100": sentences[:100]}
                if track == 2
                else {"track 1": sentences}
            )
            dev |= {(name, code): (list(cases(own, asked)), marks) for name, own in parts.items()}
    return training, dev


def fit(names: tuple[str, ...], own: list[Case], hidden: int) -> Network:
    """Raise the right candidates' share of a softmax that has one more choice: none of them."""
    rows, right = (np.concatenate([getattr(e, n) for e in own]) for n in ("features", "right"))
    sizes = np.array([len(each.right) for each in own])
    starts, draw, width = np.cumsum(sizes) - sizes, np.random.default_rng(1), len(names) + 1
    weights = [draw.normal(0, width**-0.5, (width, hidden)), draw.normal(0, 0.1, hidden)]
    weights = [each.astype(np.float32) for each in (*weights, np.zeros(width))]
    network = Network(list(names), rows.mean(0), rows.std(0) + 0.01, *weights)
    inputs, moments = network.inputs(rows), [np.zeros((2, *each.shape)) for each in weights]
    for step in range(1, _STEPS + 1):
        drawn = draw.integers(len(own), size=_BATCH)
        counts = sizes[drawn]
        firsts = np.cumsum(counts) - counts
        places = np.arange(counts.sum()) + (starts[drawn] - firsts).repeat(counts)
        flat = inputs[places]
        odds = np.exp(np.clip(network.log_odds(flat), -30, 30))
        good = odds * right[places]
        errors = odds / (1 + np.add.reduceat(odds, firsts)).repeat(counts)
        errors = (errors - good / (np.add.reduceat(good, firsts) + 1e-30).repeat(counts)) / _BATCH
        units = np.maximum(flat @ network.hidden, 0)
        slopes = flat.T @ ((units > 0) * errors[:, None]) * network.output, errors @ units
        for weight, slope, past in zip(weights, (*slopes, errors @ flat), moments, strict=True):
            direction, past[0], past[1] = adam(slope + _DECAY * weight, *past, step, 0.9, 0.99)
            weight -= 0.01 * (1 - step / _STEPS) * direction
    return network


def fit_both(training: list[Case]) -> tuple[Network, Network]:
    stems = [stem for each in training for stem in list(each.stems.values())[:1]]
    return fit(FEATURES, training, 48), fit(GUESS_FEATURES, stems, 12)


def is_right(case: Case, networks: tuple[Network, ...]) -> bool:
    best = int(networks[0].log_odds(networks[0].inputs(case.features)).argmax())
    return is_right(case.stems[best], networks[1:]) if best in case.stems else case.right[best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a file for the candidates, read if it is there")
    parser.add_argument("--save", action="store_true", help="replace the shipped networks")
    parser.add_argument("--apart", action="store_true")
    given = parser.parse_args()
    if given.keep and given.keep.exists():
        training, dev = pickle.loads(given.keep.read_bytes())
    else:
        training, dev = gather(given.data)
        if given.keep:
            given.keep.write_bytes(pickle.dumps((training, dev)))
    networks = fit_both([each for own in training.values() for each in own])
    for name, network in zip(("parses", "stems"), networks, strict=True) if given.save else ():
        Path(isogloss.glossing.__file__).with_name(f"{name}.json").write_text(as_json(network))
    chosen = dict.fromkeys(LANGUAGES, networks)
    for code in LANGUAGES if given.apart else ():
        chosen[code] = fit_both([each for o in LANGUAGES if o != code for each in training[o]])
    header("Dev words, %", *LANGUAGES, "Mean")
    for name in "track 2", "track 1", "first 100":
        scores = []
        for code in LANGUAGES:
            own, marks = dev[name, code]
            found = sum(is_right(each, chosen[code]) for each in own)
            scores.append(100 * (found + marks) / (len(own) + marks))
        row(name, *scores, float(np.mean(scores)))


if __name__ == "__main__":
    main()
