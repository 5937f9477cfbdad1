"""Stage C1 of ContrastiveBLI (Li et al. 2022): VecMap's two maps, tuned against hard negatives."""

from dataclasses import dataclass, replace

import numpy as np

from isogloss.alignment.induction import candidates
from isogloss.alignment.maps import Maps, checked_finite
from isogloss.alignment.vecmap import whitened_maps
from isogloss.core import progress
from isogloss.core.neighbours.search import top_k

_MAX_GRADIENT = 0.15
_LARGE_SEED = 3000  # Pairs; midway between the two published settings.


@dataclass(frozen=True)
class Schedule:
    rounds: int
    steps: int
    negatives: int
    rate: float
    decay: float
    added_share: float  # Of the words searched, how many bring a new pair to the next round.
    tune_on_added: bool


_FOR_LARGE_SEED = Schedule(2, 200, 150, 1.5, 0.99, 1 / 6, False)
_FOR_SMALL_SEED = Schedule(3, 50, 60, 2.0, 1.0, 0.3, True)


def contrastive(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    steps: int | None = None,
    rate: float | None = None,
    mine_every: int = 20,
    search_words: int = 20_000,
    device: str = "cpu",
) -> Maps:
    """Fit, tune and enlarge the dictionary by turns, on the schedule published for its size."""
    schedule = _FOR_LARGE_SEED if len(pairs) >= _LARGE_SEED else _FOR_SMALL_SEED
    schedule = replace(schedule, steps=steps or schedule.steps, rate=rate or schedule.rate)
    frequent, enlarged = (source[:search_words], target[:search_words]), pairs
    with progress.task("Contrastive tuning", schedule.rounds * schedule.steps) as advance:
        for number in range(schedule.rounds):
            maps = whitened_maps(source, target, enlarged)
            tuned_on = enlarged if schedule.tune_on_added else pairs
            rows = source[tuned_on[:, 0]], target[tuned_on[:, 1]]
            for step in range(schedule.steps):
                if step % mine_every == 0:
                    negatives = _mine(maps, frequent, rows, tuned_on, schedule.negatives, device)
                size = schedule.rate * schedule.decay**step
                maps = _descend(maps, gradients(maps, frequent, rows, negatives), size)
                advance(1)
            if number + 1 < schedule.rounds:
                added = _new_pairs(*maps(*frequent), pairs, schedule.added_share, device)
                enlarged = np.concatenate([pairs, added])
    return replace(maps, notes={"steps": schedule.steps, "added_pairs": len(enlarged) - len(pairs)})


Sides = tuple[np.ndarray, np.ndarray]  # Something of the source's, and the same of the target's.


def _mine(
    maps: Maps, tables: Sides, rows: Sides, pairs: np.ndarray, count: int, device: str
) -> Sides:
    """Return, for each pair, the sources nearest its target and the targets nearest its source."""
    keys, queries = maps(*tables), maps(*rows)
    negatives = []
    for side, other in ((0, 1), (1, 0)):
        _, first, places = np.unique(pairs[:, other], return_index=True, return_inverse=True)
        nearest = top_k(queries[other][first], keys[side], count + 1, device=device)[0][places]
        # The pair's own word gives its place to the last, which is then cut off.
        own = nearest == pairs[:, side, None]
        negatives.append(np.where(own, nearest[:, -1:], nearest)[:, :-1].astype(np.int32))
    return negatives[0], negatives[1]


def gradients(maps: Maps, tables: Sides, rows: Sides, negatives: Sides) -> Sides:
    """Return the loss's gradient for each matrix. As published, lengths count as constants."""
    assert maps.target is not None
    left_map, right_map = maps.source.astype(np.float32), maps.target.astype(np.float32)
    sources, targets = _scaled(tables[0], left_map), _scaled(tables[1], right_map)
    left, right = _scaled(rows[0], left_map), _scaled(rows[1], right_map)
    form = left_map @ right_map.T  # A cosine is scaled source · form · scaled target.
    forward, near_targets = _weigh(left @ form, targets, negatives[1])
    backward, near_sources = _weigh(right @ form.T, sources, negatives[0])
    positive = np.exp(np.einsum("ij,ij->i", left @ form, right))[:, None]
    totals = (positive + forward + backward) * len(left)
    by_form = (left / totals).T @ (near_targets - (forward + backward) * right)
    by_form += (near_sources / totals).T @ right
    return by_form @ right_map, by_form.T @ left_map


def _scaled(vectors: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Return the rows at the length that ``matrix`` turns into 1."""
    return vectors / np.maximum(np.linalg.norm(vectors @ matrix, axis=1, keepdims=True), 1e-6)


def _weigh(queries: np.ndarray, keys: np.ndarray, negatives: np.ndarray) -> Sides:
    from isogloss.alignment.contrastive_kernels import LANES, weigh_negatives

    dim = keys.shape[1]
    queries, keys = (
        np.ascontiguousarray(np.pad(each, ((0, 0), (0, -dim % LANES)))) for each in (queries, keys)
    )
    totals, sums = np.zeros(len(queries), np.float32), np.zeros_like(queries)
    weigh_negatives(queries, keys, negatives, totals, sums)
    return totals[:, None], sums[:, :dim]


def _descend(maps: Maps, slopes: Sides, rate: float) -> Maps:
    assert maps.target is not None
    rate *= _MAX_GRADIENT / max(float(np.linalg.norm(slopes)), _MAX_GRADIENT)
    source, target = maps.source - rate * slopes[0], maps.target - rate * slopes[1]
    return Maps(checked_finite(source), checked_finite(target))


def _new_pairs(
    source: np.ndarray, target: np.ndarray, seed: np.ndarray, share: float, device: str
) -> np.ndarray:
    """Return the most confident pairs of both directions that have no word of the seed."""
    forward, backward = (
        side.pairs()[np.argsort(-side.scores[:, 0])[: int(share * len(side.rows))]]
        for side in candidates(source, target, device)
    )
    pairs = np.unique(np.concatenate([forward, backward[:, ::-1]]), axis=0)
    return pairs[~np.isin(pairs[:, 0], seed[:, 0]) & ~np.isin(pairs[:, 1], seed[:, 1])]
