"""Classifiers of earlier formats, whose arrays were lists of numbers."""

from typing import Any

import numpy as np

from isogloss.store.records import Manifest, Parts


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    """It knew its space by a checksum, from which no vector can be had."""
    vector = np.zeros(len(manifest["networks"][0][0][0]) - 1)
    probe = {"language": manifest["language"], "words": [], "vector": vector, "encoded": False}
    return manifest | {
        "fingerprint": probe | {"checksum": manifest["fingerprint"]},
        "pooling": "plain-mean" if manifest["plain_mean"] else "weighted-mean",
        "majority": None,
        "adapted": {},
    }


def _from_2(manifest: Manifest, parts: Parts) -> Manifest:
    probe, mean = manifest["fingerprint"], manifest["mean"]
    if isinstance(probe, str):  # Format 1, saved again.
        probe = _from_1(manifest | {"plain_mean": False}, parts)["fingerprint"]
    return manifest | {
        "networks": [*map(_network, manifest["networks"])],
        "adapted": {code: _network(layers) for code, layers in manifest["adapted"].items()},
        "probe": probe | {"vector": np.array(probe["vector"], np.float32)},
        "mean": None if mean is None else np.array(mean, np.float32),
    }


def _network(layers: list[Any]) -> Manifest:
    return {"layers": [np.array(layer, np.float32) for layer in layers]}


MIGRATIONS = (_from_1, _from_2)
