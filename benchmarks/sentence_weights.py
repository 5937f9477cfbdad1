"""Refit the constants of `search` and `mine` on the dev sentences of the small languages.

python benchmarks/sentence_weights.py DATA PART --keep FOLDER [--languages lug ...]

Parts: weights, for tasks/search/evidence.py, and with those in place, calibration, for mine.py.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from harness import SMALL_LANGUAGES
from scipy.optimize import minimize
from sentences import PILE, held_out, mining_space, piles, pool, queries
from words import trained

import isogloss
from isogloss.tasks.search.clues import Clues, gather_clues
from isogloss.tasks.search.evidence import WEIGHTS, Weights, sides, translation
from isogloss.tasks.search.mine import CALIBRATION, Calibration, _distinct, best_pairs
from isogloss.tasks.search.search import CANDIDATES

RIVALS, PULL, STEPS = 11, 0.3, 40


def contests(options: argparse.Namespace, space: isogloss.Space, code: str) -> list[Clues]:
    """Each query with its translation first, and then its strongest rivals."""
    documents, (asked, answers) = pool(options), zip(*queries(options, code), strict=True)
    cosines = space.encode(asked, code) @ space.encode(documents, "en").T

    def clues(candidates: np.ndarray) -> list[Clues]:
        near = np.take_along_axis(cosines, candidates, axis=1)
        return list(gather_clues(space, (code, "en"), (asked, documents), [*candidates], [*near]))

    right = np.c_[[documents.index(answer) for answer in answers]]
    wrong = np.argsort(np.where(np.arange(len(documents)) == right, 1, -cosines))[:, :CANDIDATES]
    strongest = np.argsort([-translation(each) for each in clues(wrong)])[:, :RIVALS]
    return clues(np.hstack([right, np.take_along_axis(wrong, strongest, axis=1)]))


def fit_weights(examples: list[Clues], start: Weights = WEIGHTS) -> Weights:
    """A pull towards the present weights holds those that the examples say little about."""
    tensors = [Clues(*map(torch.as_tensor, each)) for each in examples]
    before = [torch.tensor(each, dtype=torch.float32) for each in start]
    weights = Weights(*(each.clone().requires_grad_() for each in before))
    optimiser = torch.optim.LBFGS(weights, max_iter=STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = PULL * sum(((a - b) ** 2).sum() for a, b in zip(weights, before, strict=True))
        for clues in tensors:
            odds = sum(sides(clues, weights, torch)) + weights.blend[1] * clues.cosines
            total = total - odds.log_softmax(0)[0]
        total.backward()
        return total

    optimiser.step(loss)
    return Weights(*([round(value, 2) for value in each.tolist()] for each in weights))


def mined(options: argparse.Namespace) -> tuple[np.ndarray, ...]:
    """Return the odds, rivals and truth of the pairs in the Luganda dev piles."""
    held, space = held_out(options, "lug", "dev")[0], mining_space(options, "dev")
    indexes = (isogloss.index_documents(space, t, code) for code, t in piles(held, "lug").items())
    (left, own), (right, english) = map(_distinct, indexes)
    found = best_pairs(space, ("lug", "en"), (left, right), (own, english))
    gold = {(a.strip(), b.strip()) for a, b in held[:PILE]}
    truth = [(own[i], english[j]) in gold for i, j in zip(found.left, found.right, strict=True)]
    return found.odds, found.rivals, np.array(truth)


def fit_calibration(odds: np.ndarray, rivals: np.ndarray, right: np.ndarray) -> Calibration:
    def loss(values: np.ndarray) -> float:
        logits = Calibration(*values, 0).log_odds(odds, rivals)
        return np.logaddexp(0, (1 - 2 * right) * logits).sum()

    found = *minimize(loss, CALIBRATION[:3]).x, right.mean()
    return Calibration(*(round(float(value), 2) for value in found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["weights", "calibration"])
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--languages", nargs="+", default=SMALL_LANGUAGES)
    parser.set_defaults(split="dev", threads=None)
    options = parser.parse_args()
    if options.part == "weights":
        spaces = [(trained(options, code, "all"), code) for code in options.languages]
        print(fit_weights([clues for each in spaces for clues in contests(options, *each)]))
    else:
        print(fit_calibration(*mined(options)))


if __name__ == "__main__":
    main()
