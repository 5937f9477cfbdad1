"""MUSE (Conneau et al. 2018): a map that fools a discriminator, and then refinement."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from isogloss.alignment.evidence import weigh_evidence
from isogloss.alignment.induction import candidates, mean_cosine
from isogloss.alignment.maps import Maps, checked_finite
from isogloss.alignment.procrustes import refined
from isogloss.core import progress
from isogloss.core.errors import import_extra

_SAMPLED_WORDS = 5000
_DISCRIMINATOR_STEPS, _DISCRIMINATOR_RATE = 2, 1e-3
_MOMENTS = (0.5, 0.99)
_SMOOTHING = 0.1
_ORTHOGONAL_PULL = 0.1
_CHECKS = 5


def muse(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    steps: int = 5000,
    rate: float = 0.02,
    batch: int = 128,
    hidden: int = 128,
    restarts: int = 3,
    refine: int = 30,
    search_words: int = 10_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Play and refine. While the result looks like noise, start anew, up to ``restarts`` times."""
    torch, random = import_extra("torch", "torch"), np.random.default_rng(seed)
    frequent = source[:search_words], target[:search_words]
    sampled = frequent[0][:_SAMPLED_WORDS], frequent[1][:_SAMPLED_WORDS]

    def criterion(matrix: np.ndarray) -> float:
        return mean_cosine(candidates(*Maps(matrix)(*sampled), device)[0])

    attempts: list[Maps] = []
    tables = [torch.tensor(table, device=device) for table in sampled]
    for first in islice(_starts(*sampled, random), restarts + 1):
        start = max(_play(tables, first, steps, rate, batch, hidden, random), key=criterion)
        # A rough start needs many rounds, which are cheap among the sampled words.
        start = refined(*sampled, start, refine, device).source
        attempts.append(refined(*frequent, start, refine, device))
        if weigh_evidence(*attempts[-1](*frequent), device).convincing:
            best = attempts[-1]
            break
    else:
        best = max(attempts, key=lambda maps: maps.notes["criterion"])
    notes = {"attempts": len(attempts), "criterion": best.notes["criterion"]}
    return Maps(best.source, notes=notes)


def _starts(
    source: np.ndarray, target: np.ndarray, random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Yield the identity, as published; the map between principal axes; then random rotations."""
    dim = source.shape[1]
    yield np.eye(dim)
    yield _principal_axes(source) @ _principal_axes(target).T
    while True:
        yield np.linalg.qr(random.standard_normal((dim, dim)))[0]


def _principal_axes(table: np.ndarray) -> np.ndarray:
    """Return the axes as columns, each pointing to the longer tail of the rows."""
    axes = np.linalg.eigh(table.T @ table)[1]
    return axes * np.where(((table @ axes) ** 3).sum(axis=0) < 0, -1, 1)


def _play(
    tables: list[Any],
    start: np.ndarray,
    steps: int,
    rate: float,
    batch: int,
    hidden: int,
    random: np.random.Generator,
) -> Iterator[np.ndarray]:
    """Train the discriminator and the map by turns, and yield the map a few times on the way."""
    torch = import_extra("torch", "torch")
    dim, device = tables[0].shape[1], tables[0].device
    # With entries of about 1, and a map whose rate follows its entries, any dimension plays alike.
    source, target = (table * dim**0.5 for table in tables)
    matrix = torch.tensor(start, dtype=torch.float32, device=device, requires_grad=True)
    judge = _discriminator(dim, hidden, int(random.integers(2**63))).to(device)
    judging = torch.optim.Adam(judge.parameters(), _DISCRIMINATOR_RATE, _MOMENTS, fused=True)
    mapping = torch.optim.Adam([matrix], rate / dim**0.5, _MOMENTS, fused=True)
    is_source = torch.tensor([[1 - _SMOOTHING]] * batch + [[_SMOOTHING]] * batch, device=device)
    loss = torch.nn.functional.binary_cross_entropy_with_logits

    def draw(table: Any) -> Any:
        return table[torch.as_tensor(random.integers(len(table), size=batch), device=device)]

    with progress.task("Adversarial training", steps) as advance:
        for left in reversed(range(steps)):
            for _ in range(_DISCRIMINATOR_STEPS):
                judging.zero_grad()
                mixed = torch.cat([draw(source) @ matrix.detach(), draw(target)])
                loss(judge(mixed), is_source).backward()
                judging.step()
            mapping.zero_grad()
            loss(judge(draw(source) @ matrix), is_source[batch:]).backward(inputs=[matrix])
            mapping.step()
            with torch.no_grad():
                matrix += _ORTHOGONAL_PULL * (matrix - matrix @ matrix.T @ matrix)
            advance(1)
            if left % max(steps // _CHECKS, 1) == 0:
                yield checked_finite(matrix.detach().cpu().numpy().copy())


def _discriminator(dim: int, hidden: int, seed: int) -> Any:
    torch = import_extra("torch", "torch")
    linear, leaky = torch.nn.Linear, torch.nn.LeakyReLU(0.2)
    with torch.random.fork_rng(devices=[]):  # The caller's generator stays as it was.
        torch.default_generator.manual_seed(seed)
        return torch.nn.Sequential(
            linear(dim, hidden), leaky, linear(hidden, hidden), leaky, linear(hidden, 1)
        )
