"""Make tasks/search/fitted.json from nothing, on the dev sentences of the small languages.

python benchmarks/sentence_weights.py DATA --keep FOLDER [--languages lug ...] [--out FILE]

The fit draws no random numbers, and the spaces and piles are seeded. Judge what it makes with
`benchmarks/sentences.py DATA scores mining`.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from harness import SMALL_LANGUAGES
from scipy.optimize import minimize
from scipy.special import log_softmax
from sentences import MIXTURES, english_topics, held_out, mining_space, piles, queries, texts_of
from words import trained

from isogloss.core.threads import limited_to
from isogloss.tasks.proofread.judgement import PRIOR_PAIRS
from isogloss.tasks.search.chances import log_likelihoods
from isogloss.tasks.search.clues import OBJECTIONS, PAIR_CLUES, Clues, gather_clues
from isogloss.tasks.search.evidence import sides, translation
from isogloss.tasks.search.fitted import FILE, KINDS, NAMES, Weights
from isogloss.tasks.search.mine import best_pairs, distinct_pile
from isogloss.tasks.search.search import CANDIDATES

RIVALS, PULL, CALIBRATION_PULL = 11, 0.3, 0.1
# Candidates and steps. The first round only has to find good rivals for the second.
ROUNDS = (RIVALS + 1, 15), (CANDIDATES, 40)

# Cosines differ by tenths, so their weights are fitted, and pulled, in tens.
UNITS = Weights(*(np.float32([10 if "cosine" in name else 1 for name in names]) for names in NAMES))
# No clue counts for anything, and the words and the sentences' cosine have one unit each.
NEUTRAL = Weights(*map(np.zeros_like, UNITS))._replace(blend=UNITS.blend)


def contests(options: argparse.Namespace, code: str, weights: Weights, depth: int) -> list[Clues]:
    """Each query with its translation first, and then the rivals that the weights like best.

    A translation that is not among the ``depth`` nearest is left out, as `search` never sees it.
    It would teach that a low cosine is a good sign.
    """
    space, pairs = trained(options, code, "all"), queries(options, code)
    documents = [text for split in english_topics(options) for text in texts_of(split["en"])]
    cosines = space.encode([query for query, _ in pairs], code) @ space.encode(documents, "en").T
    right, nearest = np.c_[[documents.index(a) for _, a in pairs]], np.argsort(-cosines)[:, :depth]
    kept = np.flatnonzero((nearest == right).any(axis=1))
    texts, right, nearest = ([pairs[at][0] for at in kept], documents), right[kept], nearest[kept]

    def clues(candidates: np.ndarray) -> list[Clues]:
        near = np.take_along_axis(cosines[kept], candidates, axis=1)
        return list(gather_clues(space, (code, "en"), texts, [*candidates], [*near]))

    wrong = nearest[nearest != right].reshape(len(kept), -1)
    strongest = np.argsort([-translation(each, weights) for each in clues(wrong)])[:, :RIVALS]
    return clues(np.hstack([right, np.take_along_axis(wrong, strongest, axis=1)]))


def fit_weights(examples: list[Clues], start: Weights, steps: int) -> Weights:
    """A pull towards zero holds the weights that the examples say little about."""
    tensors = [Clues(*map(torch.as_tensor, each)) for each in examples]
    free = [torch.tensor(each, requires_grad=True) for each in map(np.divide, start, UNITS)]
    optimiser = torch.optim.LBFGS(free, max_iter=steps, line_search_fn="strong_wolfe")

    def scaled() -> Weights:
        return Weights(*map(torch.mul, free, map(torch.as_tensor, UNITS)))

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        weights, total = scaled(), PULL * sum((each**2).sum() for each in free)
        for clues in tensors:
            odds = sum(sides(clues, weights, torch)) + weights.blend[1] * clues.cosines
            total = total - odds.log_softmax(0)[0]
        total.backward()
        return total

    optimiser.step(loss)
    return Weights(*(each.detach().numpy().round(2) for each in scaled()))


def mined(options: argparse.Namespace, weights: Weights) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the clues of the pairs found in each of the Luganda dev piles, and their kinds."""
    held, space = held_out(options, "lug", "dev")[0], mining_space(options, "lug", "dev")
    for sizes in MIXTURES:
        documents, whole, partial = piles(held, "lug", *sizes)
        own, english = (distinct_pile(space, texts, code) for code, texts in documents.items())
        left, right, clues = best_pairs(space, own, english, weights)
        pairs = zip(own.documents.texts(left), english.documents.texts(right), strict=True)
        kinds = np.array([(pair in whole, pair in partial) for pair in pairs])
        yield clues, np.c_[kinds, ~kinds.any(axis=1)]


def fit_calibration(found: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each pile's counts are given, so the weights say only what a pair itself shows.

    The objections are fitted last and alone, or the lack of one would come to speak for a pair.
    """
    calibration = np.zeros((len(KINDS), len(PAIR_CLUES)))

    def loss(values: np.ndarray, free: np.ndarray) -> float:
        total, tried = CALIBRATION_PULL * values @ values, calibration.copy()
        tried[free] = values
        for clues, kinds in found:
            logits = log_likelihoods(clues, tried)
            total -= log_softmax(logits + np.log(kinds.sum(0) + PRIOR_PAIRS), axis=1)[kinds].sum()
        return total

    is_objection = np.isin([PAIR_CLUES] * len(KINDS), OBJECTIONS)
    for free in ~is_objection, is_objection:
        calibration[free] = minimize(loss, calibration[free], args=(free,)).x
    return calibration


def by_name(names: tuple[str, ...], values: np.ndarray) -> dict[str, float]:
    return {name: round(float(value), 2) for name, value in zip(names, values, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--languages", nargs="+", default=SMALL_LANGUAGES)
    parser.add_argument("--out", type=Path, default=FILE)
    parser.set_defaults(split="dev", threads=1)  # On one thread, a seed gives the same space.
    options, weights = parser.parse_args(), NEUTRAL
    torch.set_num_threads(1)
    with limited_to(1):
        for depth, steps in ROUNDS:
            found = (contests(options, code, weights, depth) for code in options.languages)
            weights = fit_weights([*chain.from_iterable(found)], weights, steps)
        calibration = fit_calibration([*mined(options, weights)])
    values = dict(zip(Weights._fields, map(by_name, NAMES, weights), strict=True))
    values |= {kind: by_name(PAIR_CLUES, row) for kind, row in zip(KINDS, calibration, strict=True)}
    options.out.write_text(json.dumps(values, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
