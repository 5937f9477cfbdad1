"""Indexes of earlier formats."""

import numpy as np

from isogloss.store.records import Manifest, Parts


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    named = {name: parts[number] for name, (number, *_) in manifest["parts"].items()}
    probe = manifest["probe"] | {"vector": np.array(manifest["probe"]["vector"], np.float32)}
    return named | {"documents": named, "probe": probe}


MIGRATIONS = (_from_1,)
