"""Fits the two networks of `proofread` to faults of many kinds, planted in real texts.

python benchmarks/proofreading_fit.py DATA --keep FOLDER [pairs spelling]

It needs PyTorch. The folder keeps each text's clues: empty it when a clue changes.
"""

import argparse
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import planting
import torch

from isogloss.core.network import Network, as_json
from isogloss.tasks.proofread import judgement
from isogloss.tasks.proofread.judgement import VERDICTS, as_table, as_verdicts, compare, features
from isogloss.tasks.proofread.neighbours import find_neighbours
from isogloss.tasks.proofread.section import Section
from isogloss.tasks.proofread.spelling_clues import spelling_clues

# Each text, and how often. Only a Testament has verses whose neighbours hold a part of them.
TEXTS = {"wol": 2, "swh": 2, "amo": 2, "lug-lines": 1, "amh-lines": 1, "wol-lines": 1}
TEXTS |= {"min-lines": 1, "hu": 2}
SHORT_SIZES = 15, 40, 100, 300, 700
UNSETTLED = "amo"  # Its own competing spellings would pass for right ones.
FAULTY_SHARES = 0.3, 0.7  # The second is for a third of the shorter texts.
USUAL_SLIPS = 0.01  # For each line. The spelling network gives the odds in such a text.
FIRST_SEED = 1000  # Those below are for scoring.


class Lesson(NamedTuple):
    """``offsets`` are the log odds of each answer by its frequency alone."""

    names: list[str]
    clues: np.ndarray
    answers: np.ndarray
    offsets: np.ndarray


def lessons_of(planter: planting.Planter) -> dict[str, Lesson]:
    section = Section.of([(*pair, "") for pair in planter.pairs], ("x", "en"))
    comparison = compare(section, np.array([own != other for own, other in planter.pairs]))
    verdicts = np.zeros(len(planter.pairs), int)
    for number, verdict in enumerate(VERDICTS):
        verdicts[list(planter.planted.get(verdict, ()))] = number
    named, answers = features(comparison), verdicts[comparison.lines]
    shares = np.tile(np.log(np.bincount(answers, minlength=4) + 0.5), (len(answers), 1))
    found = {"pairs": Lesson(list(named), as_table(named, named).swapaxes(0, 1), answers, shares)}

    corpus = section.sides[0].corpus
    pairs = find_neighbours(corpus.words, corpus.counts)
    if len(pairs.suspect):
        named = spelling_clues(section, comparison.partners[0], pairs)
        spelled = zip(corpus.spell(pairs.suspect), corpus.spell(pairs.meant), strict=True)
        answers = np.array([planter.meant.get(suspect) == meant for suspect, meant in spelled], int)
        # Of a planted slip's other neighbours, none is clearly wrong.
        is_clear = answers | ~np.isin(corpus.spell(pairs.suspect), list(planter.meant))
        kept = np.flatnonzero(is_clear & (corpus.counts[pairs.meant] > 1))
        more = np.log((answers.sum() + 0.5) / (USUAL_SLIPS * len(planter.pairs)))
        offsets = np.tile([0, more], (len(kept), 1))
        found["spelling"] = Lesson(
            list(named), as_table(named, named)[kept], answers[kept], offsets
        )
    return found


def lessons(data: Path, keep: Path, part: str) -> Iterator[Lesson]:
    keep.mkdir(parents=True, exist_ok=True)
    seeds = iter(range(FIRST_SEED, 2 * FIRST_SEED))
    for name, times in TEXTS.items():
        pairs = None
        for size, seed in zip([*[None] * times, *SHORT_SIZES], seeds, strict=False):
            if not (path := keep / f"{name}-{size}-{seed}.pickle").exists():
                pairs = pairs or planting.text(data, name)
                start = Random(seed).randrange(len(pairs) - size) if size else 0
                planter = planting.varied(
                    pairs[start:][:size],
                    seed,
                    FAULTY_SHARES[seed % 3 == 0 and len(pairs[:size]) < 2000],
                )
                path.write_bytes(
                    pickle.dumps({k: tuple(v) for k, v in lessons_of(planter).items()})
                )
            found = pickle.loads(path.read_bytes())
            if part in found and (part, name) != ("spelling", UNSETTLED):
                yield Lesson(*found[part])


def fitted(
    found: list[Lesson], outputs: tuple[int, ...], logits: Callable, hidden: int, steps: int
) -> Network:
    """Faults are drawn as if rarer than they were planted, as they are in a real text."""
    torch.manual_seed(0)
    clues, answers, offsets = (np.concatenate(each) for each in list(zip(*found, strict=True))[1:])
    flat, size = clues.reshape(-1, clues.shape[-1]), clues.shape[-1] + 1
    shapes = (size, hidden), (hidden, *outputs), (size, *outputs)
    weights = [(0.1 * torch.randn(shape)).requires_grad_() for shape in shapes]
    network = Network(found[0].names, flat.mean(0), flat.std(0) + 0.01, *weights)
    inputs, answers = torch.tensor(network.inputs(clues)), torch.tensor(answers)
    rarer = torch.tensor([0.0, *[-1.0] * (offsets.shape[1] - 1)])
    offsets = torch.tensor(offsets, dtype=torch.float32) + rarer
    optimiser = torch.optim.AdamW(weights, weight_decay=0.1)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        drawn = torch.randint(len(answers), (1024,))
        found = (inputs[drawn] @ weights[0]).relu() @ weights[1] + inputs[drawn] @ weights[2]
        odds = torch.stack(logits(found), 1) + offsets[drawn]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(odds, answers[drawn], rarer.exp()).backward()
        optimiser.step()
    arrays = (each.detach().numpy() for each in weights)
    return Network(network.features, network.mean, network.spread, *arrays)


FITS = {
    "pairs": ((2,), lambda found: as_verdicts(found.swapaxes(0, 1)), 24, 2000),
    "spelling": ((), lambda found: [0 * found, found], 24, 4000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(FITS))
    parser.add_argument("--keep", type=Path, required=True)
    options = parser.parse_intermixed_args()
    torch.set_num_threads(1)
    for part in options.parts:
        network = fitted(list(lessons(options.data, options.keep, part)), *FITS[part])
        Path(judgement.__file__).with_name(f"{part}.json").write_text(as_json(network), "utf-8")


if __name__ == "__main__":
    main()
