"""Trains on the source language's mapped features, and tags the target's as they are."""

import logging
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.numerics import blocks
from isogloss.evaluate.tagging import TaggingScore, checked_test
from isogloss.formats.tagged.read import Tagged
from isogloss.formats.vectors.encoders import limited_torch
from isogloss.research.contextual.layers import Layers
from isogloss.research.contextual.maps import MOST_PAIRS, fit_maps
from isogloss.sentences.seen import hashes_of
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagset import TagSet
from isogloss.version import __version__

logger = logging.getLogger(__name__)

_BATCH, _STEPS_PER_CHECK = 10, 150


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


def score_encoder(
    name: str,
    parts: Sequence[tuple[str, Tagged]],
    lines: Sequence[tuple[str, str]],
    protocol: Protocol,
    first_seed: int,
) -> TaggingScore:
    """Score each seed at its best dev score. ``parts`` are train, dev and test, with languages.

    Those in the source language are mapped, if there are parallel ``lines``.
    """
    codes, (train, dev, test) = zip(*parts, strict=True)
    tagset, seeds, runs = TagSet.of([train]), range(first_seed, first_seed + protocol.seeds), []
    tagset.check_comparable(dev)
    test, trained_on = checked_test(tagset, test, hashes_of(train.tokens))
    if codes[1] != codes[0]:
        logger.info("The dev set is not in the training language, so this is not zero-shot.")

    def agreement(network: Any, examples: list[Any], gold: Tagged) -> Agreement:
        network.eval()
        found = (network.best_tags(examples[rows]) for rows in blocks(len(examples), 5 * _BATCH))
        answers = [[tagset.tags[i] for i in tags] for batch in found for tags in batch]
        return Agreement.of(gold, answers, tagset.scheme)

    with limited_torch() as torch:
        from isogloss.research.contextual.network import Example, Network

        layers = Layers(name)
        maps = fit_maps(layers, lines, protocol.pairs) if lines else None
        taught, checked, tested = (
            [
                Example(features(states, maps if code == codes[0] else None), bounds[:-1])
                for states, bounds in layers.encode(part.tokens)
            ]
            for code, part in zip(codes, (train, dev, test), strict=True)
        )
        numbers = (tagset.numbers([tags]) for tags in train.tags)
        taught = [each._replace(tags=tags) for each, tags in zip(taught, numbers, strict=True)]
        for seed in seeds:
            with torch.random.fork_rng([]):
                torch.manual_seed(seed)
                network, best = Network(layers.dim, protocol.units, len(tagset.tags)), -1.0
                optimizer = torch.optim.Adam(network.parameters(), protocol.rate)
                for _ in _train(network, optimizer, taught, protocol.epochs, seed):
                    if (score := agreement(network, checked, dev).score) > best:
                        best, kept = score, deepcopy(network)
            runs.append(agreement(kept, tested, test))
    signature = (
        f"test:{codes[2]}|train:{codes[0]}={len(train.tokens)}|dev:{codes[1]}|encoder:{name}"
        f"|mapped-by:{min(len(lines), protocol.pairs)}|epochs:{protocol.epochs}"
        f"|units:{protocol.units}|rate:{protocol.rate}|seeds:{seeds[0]}-{seeds[-1]}"
        f"|scheme:{tagset.scheme}|v:{__version__}"
    )
    return TaggingScore(runs, signature, trained_on)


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
