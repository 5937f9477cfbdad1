"""The classifier of LASER's MLDoc recipe (Artetxe and Schwenk 2019), on any document vectors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from threading import Event
from typing import Literal, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_DIMENSIONS
from isogloss.core.threads import thread_count

_BATCH = 12
_DROPOUT = 0.2
_DOCUMENTS_SEEN = 100_000

Pooling = Literal["encoded", "weighted-mean", "plain-mean"]


@dataclass(frozen=True)
class Recipe:
    """``hidden``, ``epochs`` or ``plain_mean`` asks for this network, not logistic regression.

    One is trained for each of ``seeds`` seeds, counted from ``seed``.
    """

    hidden: Sequence[int] | None = None
    epochs: int | None = None
    seeds: int = 5
    seed: int = 1
    centre: bool = False
    plain_mean: bool = False

    def __post_init__(self) -> None:
        for name, least in (("epochs", 1), ("seeds", 1), ("seed", 0)):
            value = getattr(self, name)
            if (name, value) != ("epochs", None) and (type(value) is not int or value < least):
                raise InputError(f"--{name} must be a whole number from {least}, not {value!r}")
        if not isinstance(self.sizes, list | tuple) or not all(
            type(size) is int and 0 < size <= MAX_DIMENSIONS for size in self.sizes
        ):
            raise InputError(f"--hidden must list sizes from 1 to {MAX_DIMENSIONS}, as in 10,8")
        for name in ("centre", "plain_mean"):
            if not isinstance(value := getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {value!r}")

    @property
    def is_network(self) -> bool:
        return self.hidden is not None or self.epochs is not None or self.plain_mean

    @property
    def sizes(self) -> Sequence[int]:
        return (10,) if self.hidden is None else self.hidden

    @property
    def pooling(self) -> Pooling:
        """How a space turns a document into a vector."""
        if self.plain_mean:
            return "plain-mean"
        return "weighted-mean" if self.is_network else "encoded"

    def epochs_for(self, documents: int) -> int:
        """Longer training finds cues that only its own language has, and dev cannot show it."""
        return self.epochs or min(max(_DOCUMENTS_SEEN // documents, 10), 500)


class Examples(NamedTuple):
    vectors: np.ndarray
    labels: np.ndarray

    def where(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.vectors[chosen], self.labels[chosen])


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer has a row of weights for each unit, with the unit's bias last."""

    layers: tuple[np.ndarray, ...]

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        for layer in self.layers[:-1]:
            vectors = np.tanh(vectors @ layer[:, :-1].T + layer[:, -1])
        return vectors @ self.layers[-1][:, :-1].T + self.layers[-1][:, -1]

    def accuracy(self, examples: Examples) -> float:
        return 100 * float(np.mean(self.logits(examples.vectors).argmax(axis=1) == examples.labels))


def mean_probabilities(networks: Sequence[Network], vectors: np.ndarray) -> np.ndarray:
    logits = np.stack([network.logits(vectors) for network in networks])
    powers = np.exp(logits - logits.max(axis=2, keepdims=True))
    return (powers / powers.sum(axis=2, keepdims=True)).mean(axis=0)


def network_of(parameters: np.ndarray, sizes: Sequence[int]) -> Network:
    """View the kernels' flat parameters as layers."""
    shapes = [(units, inputs + 1) for inputs, units in pairwise(sizes)]
    parts = np.split(parameters, np.cumsum([rows * width for rows, width in shapes])[:-1])
    return Network(tuple(part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)))


def fit_networks(train: Examples, dev: Examples, classes: int, recipe: Recipe) -> list[Network]:
    """Return, for each seed, the epoch that is best on ``dev``. A tie goes to the later one."""
    from isogloss.tasks.classify.perceptron_kernels import train_epoch

    sizes = [train.vectors.shape[1], *recipe.sizes, classes]
    vectors, labels = np.array(train.vectors, np.float32, order="C"), train.labels.astype(np.int64)
    epochs, abandoned = recipe.epochs_for(len(labels)), Event()

    def fit(seed: int) -> Network:
        random = np.random.default_rng(seed)
        parameters = np.concatenate(
            [random.uniform(-1, 1, units * (n + 1)) / np.sqrt(n) for n, units in pairwise(sizes)]
        ).astype(np.float32)
        current, moments = network_of(parameters, sizes), np.zeros((2, len(parameters)), np.float32)
        best, best_accuracy, step = parameters, -1.0, 0
        for _ in range(epochs):
            if abandoned.is_set():
                break
            order = random.permutation(len(labels))
            masks = random.integers(2**32, size=(len(labels), len(sizes) - 1), dtype=np.uint32)
            data = np.array(sizes), vectors, labels, order
            step = train_epoch(parameters, *data, _BATCH, _DROPOUT, masks, moments, step)
            if (accuracy := current.accuracy(dev)) >= best_accuracy:
                best, best_accuracy = parameters.copy(), accuracy
            advance(1)
        return network_of(best, sizes)

    with (
        progress.task("Fitting the classifier", recipe.seeds * epochs, "epochs") as advance,
        threadpool_limits(1),
        ThreadPoolExecutor(min(thread_count(), recipe.seeds)) as pool,
    ):
        try:
            return list(pool.map(fit, range(recipe.seed, recipe.seed + recipe.seeds)))
        finally:
            abandoned.set()  # Or Ctrl-C would wait for the last epoch.
