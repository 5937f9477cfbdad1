"""DeMa-BWE (Zhou et al. 2019): each language's mapped words are made likely under the other's."""

from typing import Any

import numpy as np

from isogloss.alignment.induction import candidates, mean_cosine
from isogloss.alignment.maps import Maps, checked_finite
from isogloss.alignment.procrustes import orthogonal_map, refined
from isogloss.core import progress
from isogloss.core.errors import import_extra

_NOISE = 3.0  # A sample's expected squared noise: the published variance 0.01, in 300 dimensions.
_RANK_TEMPERATURE = 2.0
_BACK_TRANSLATION_WEIGHT, _IDENTICAL_WEIGHT = 0.5, 10.0
_IDENTICAL_PAIRS = 2000
_CHECKS = 30


def dema(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    steps: int = 3000,
    rate: float = 1e-3,
    batch: int = 128,
    patience: int = 3,
    refine: int = 5,
    search_words: int = 10_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Train a map each way, guided by ``pairs`` spelled alike, and return the forward one."""
    torch, random = import_extra("torch", "torch"), np.random.default_rng(seed)
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")[:_IDENTICAL_PAIRS]]
    frequent = source[:search_words], target[:search_words]

    def tensor(array: np.ndarray) -> Any:
        return torch.tensor(array, dtype=torch.float32, device=device)

    tables = [tensor(table) for table in frequent]
    anchors = tensor(source[pairs[:, 0]]), tensor(target[pairs[:, 1]])
    best = orthogonal_map(source, target, pairs)
    maps = [tensor(each).requires_grad_() for each in (best, best.T.copy())]
    optimizer, variance = torch.optim.Adam(maps, rate), _NOISE / source.shape[1]

    def loss(side: int) -> Any:
        there, back = maps[side], maps[1 - side]
        rows = random.integers(len(tables[side]), size=batch)
        noise = random.normal(0, variance**0.5, (batch, source.shape[1]))
        samples = tensor(frequent[side][rows] + noise)
        mapped = samples @ there
        density = log_density(mapped, tensor(rows + 1), tables[1 - side], variance)
        returned = torch.cosine_similarity(samples, mapped @ back).mean()
        anchored = torch.cosine_similarity(anchors[side] @ there, anchors[1 - side]).mean()
        likelihood = density.mean() + torch.linalg.slogdet(there)[1]
        return -likelihood - _BACK_TRANSLATION_WEIGHT * returned - _IDENTICAL_WEIGHT * anchored

    best_criterion, idle = -1.0, 0
    with progress.task("Density matching", steps) as advance:
        for step in range(1, steps + 1):
            optimizer.zero_grad()
            (loss(0) + loss(1)).backward()
            optimizer.step()
            advance(1)
            if step % max(steps // _CHECKS, 1) == 0:
                matrix = checked_finite(maps[0].detach().cpu().numpy().copy())
                criterion = mean_cosine(candidates(*Maps(matrix)(*frequent), device)[0])
                idle += 1
                if criterion > best_criterion:
                    best, best_criterion, idle = matrix, criterion, 0
                if idle == patience:
                    break
    found = refined(*frequent, best, refine, device)
    return Maps(found.source, notes={"steps": step} | found.notes)


def log_density(points: Any, ranks: Any, centres: Any, variance: float) -> Any:
    """Return the log-density, up to a constant, of Gaussians weighted by nearness in rank.

    The centres have unit length, so of a squared distance only the product depends on them.
    """
    torch = import_extra("torch", "torch")
    centre_ranks = torch.arange(1, len(centres) + 1, device=centres.device)
    weights = (ranks.log()[:, None] - centre_ranks.log()).abs_().div_(-_RANK_TEMPERATURE)
    mixture = torch.addmm(weights, points / variance, centres.T).logsumexp(dim=1)
    return mixture - points.square().sum(dim=1) / (2 * variance)
