"""Trains on the source language's mapped features, and tags the target's as they are."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError, import_extra
from isogloss.core.threads import thread_count
from isogloss.formats.tagged.read import Tagged
from isogloss.research.contextual.layers import Layers
from isogloss.research.contextual.maps import MOST_PAIRS, fit_maps
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagset import TagSet

_BATCH, _STEPS_PER_CHECK = 10, 150

Tags = list[list[str]]


@dataclass(frozen=True)
class Protocol:
    """The published values. ``pairs`` is how many lines of parallel text are encoded."""

    epochs: int = 40
    units: int = 384
    rate: float = 1e-4
    seeds: int = 5
    pairs: int = MOST_PAIRS

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise InputError(f"--{name} must be above 0, not {value}")


def tag_by_encoder(
    name: str,
    parts: Sequence[Tagged],
    mapped: Sequence[bool],
    lines: Sequence[tuple[str, str]],
    protocol: Protocol,
    first_seed: int,
) -> Iterator[Tags]:
    """Yield each seed's test tags at its best dev score. ``parts`` are train, dev and test.

    Those in the source language are ``mapped``, if there are parallel ``lines``.
    """
    torch = import_extra("torch", "encoders")
    from isogloss.research.contextual.network import Example, Network

    tagset, layers, threads = TagSet.of(parts[:1]), Layers(name), torch.get_num_threads()
    torch.set_num_threads(thread_count())

    def predict(network: Any, examples: list[Example]) -> Tags:
        network.eval()
        batches = (examples[at : at + 5 * _BATCH] for at in range(0, len(examples), 5 * _BATCH))
        return [[tagset.tags[i] for i in x] for batch in batches for x in network.best_tags(batch)]

    try:
        maps = fit_maps(layers, lines, protocol.pairs) if lines else None
        train, dev, test = (
            [
                Example(features(states, maps if moved else None), bounds[:-1])
                for states, bounds in layers.encode(part.tokens)
            ]
            for part, moved in zip(parts, mapped, strict=True)
        )
        answers = (tagset.numbers([tags]) for tags in parts[0].tags)
        train = [each._replace(tags=tags) for each, tags in zip(train, answers, strict=True)]
        for seed in range(first_seed, first_seed + protocol.seeds):
            with torch.random.fork_rng([]):
                torch.manual_seed(seed)
                network, best = Network(layers.dim, protocol.units, len(tagset.tags)), -1.0
                optimizer = torch.optim.Adam(network.parameters(), protocol.rate)
                for _ in _train(network, optimizer, train, protocol.epochs, seed):
                    score = Agreement.of(parts[1], predict(network, dev), tagset.scheme).score
                    if score > best:
                        best, kept = score, deepcopy(network)
            yield predict(kept, test)
    finally:
        torch.set_num_threads(threads)


def features(states: np.ndarray, maps: np.ndarray | None) -> np.ndarray:
    """Each layer is mapped before the layers are summed."""
    values = states.astype(np.float32)
    summed = values.sum(axis=1) if maps is None else np.tensordot(values, maps, 2)
    return summed.astype(np.float16)


def _train(network: Any, optimizer: Any, examples: list, epochs: int, seed: int) -> Iterator[None]:
    """Pause wherever the protocol scores the dev set."""
    random, steps = np.random.default_rng(seed), 0
    with progress.task("Training", epochs * len(examples), "sentences") as advance:
        for _ in range(epochs):
            order = random.permutation(len(examples))
            for start in range(0, len(order), _BATCH):
                batch = [examples[at] for at in order[start : start + _BATCH]]
                network.train()
                optimizer.zero_grad()
                network.loss(batch).backward()
                optimizer.step()
                advance(len(batch))
                if (steps := steps + 1) % _STEPS_PER_CHECK == 0 or start + _BATCH >= len(order):
                    yield
