"""Logistic regression, and teaching it further on unlabelled text."""

from collections.abc import Sequence

import numpy as np

from isogloss.tasks.classify.perceptron import Examples, Network

_PENALTY = 2.0
_OWN_WEIGHT = 4.0  # The most that a document of a further language counts for.
_WELL_KNOWN = 500  # Documents of a class, from which the penalty hardly holds it back.
_ROUNDS, _SURE = 2, 0.1  # A round takes this share of the unlabelled texts.
_TAUGHT_WEIGHT = 0.25  # Of all of those together, beside the labelled ones.


def fit_linear(sets: Sequence[Examples], classes: int) -> Network:
    return regression(*_weighted(sets, classes), _PENALTY)


def self_trained(sets: Sequence[Examples], unlabelled: np.ndarray, classes: int) -> Network:
    """Also learn from the surest answers of each class, in the training set's proportions."""
    from scipy.special import log_softmax

    vectors, targets = _weighted(sets, classes)
    network, sizes = regression(vectors, targets, _PENALTY), targets.sum(axis=0)
    for _ in range(_ROUNDS):
        logs = log_softmax(network.logits(unlabelled), axis=1)
        taught = np.zeros_like(logs)
        for label, count in enumerate(np.ceil(_SURE * len(logs) * sizes / sizes.sum())):
            best = np.argsort(-logs[:, label])[: int(count)]
            taught[best, label] = (
                _TAUGHT_WEIGHT * min(sizes[label] / count, 1) * (logs[best].argmax(axis=1) == label)
            )
        used = taught.any(axis=1)
        network = regression(
            np.r_[vectors, unlabelled[used]], np.r_[targets, taught[used]], _PENALTY
        )
    return network


def _weighted(sets: Sequence[Examples], classes: int) -> tuple[np.ndarray, np.ndarray]:
    """A few documents of a further language count for more, since they are the ones in question.

    So do those of a small class, which the penalty would otherwise give to the large ones.
    """
    labels = np.eye(classes, dtype=np.float32)
    weights = [
        float(np.clip(len(sets[0].labels) / len(each.labels), 1, _OWN_WEIGHT)) for each in sets
    ]
    targets = np.concatenate([w * labels[x.labels] for w, x in zip(weights, sets, strict=True)])
    sizes = targets.sum(axis=0)
    lifts = np.sqrt(1 + _WELL_KNOWN / np.maximum(sizes, 1))
    targets *= lifts * sizes.sum() / (lifts @ sizes)
    return np.concatenate([each.vectors for each in sets]), targets


def regression(vectors: np.ndarray, targets: np.ndarray, penalty: float) -> Network:
    """A row of ``targets`` sums to its document's weight. The vectors' scale does not matter."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    mean, weights = vectors.mean(axis=0), targets.sum(axis=1, keepdims=True)
    rows = (vectors - mean).astype(np.float32)
    scale = float(np.linalg.norm(rows)) / len(rows) ** 0.5 or 1.0
    rows = np.column_stack([rows / scale, np.full(len(rows), 0.3, np.float32)])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        layer = flat.reshape(-1, rows.shape[1]).astype(np.float32)
        logs = log_softmax(rows @ layer.T, axis=1)
        gradient = (weights * np.exp(logs) - targets).T @ rows
        value = -np.sum(targets * logs, dtype=float) + penalty * flat @ flat / 2
        return value, gradient.ravel() + penalty * flat

    start = np.zeros(targets.shape[1] * rows.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    layer = found.reshape(-1, rows.shape[1])
    slopes = layer[:, :-1] / scale
    return Network(
        (np.column_stack([slopes, 0.3 * layer[:, -1] - slopes @ mean]).astype(np.float32),)
    )
