"""Generated tables in which row i of the source means row i of the target."""

import numpy as np

from isogloss.core.numerics import unit


def clustered(words=500, dim=10, seed=0):
    """Like word vectors, the rows form uneven clusters, so that no rotation leaves them alike."""
    random = np.random.default_rng(seed)
    centres = random.standard_normal((12, dim)) * np.linspace(1.5, 0.5, dim)
    chosen = random.choice(12, words, p=random.dirichlet(np.full(12, 2.0)))
    return (centres[chosen] + 0.6 * random.standard_normal((words, dim))).astype(np.float32)


def rotation(dim, seed=0):
    return np.linalg.qr(np.random.default_rng([seed, 1]).standard_normal((dim, dim)))[0]


def rotated(table, noise=0.03, seed=0):
    noisy = table + noise * np.random.default_rng([seed, 2]).standard_normal(table.shape)
    return (noisy @ rotation(table.shape[1], seed)).astype(np.float32)


def twins(count):
    return np.stack([np.arange(count)] * 2, axis=1)


def accuracy(source, target):
    """The share of source rows whose nearest target row is their own."""
    return ((unit(source) @ unit(target).T).argmax(axis=1) == np.arange(len(source))).mean()
