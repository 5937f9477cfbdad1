"""Indexes of earlier formats."""

import os
import re

import numpy as np

from isogloss.store.records import Manifest, Parts


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    named = {name: parts[number] for name, (number, *_) in manifest["parts"].items()}
    probe = manifest["probe"] | {"vector": np.array(manifest["probe"]["vector"], np.float32)}
    # Files had their whole paths, with the separators of the system that made the index.
    folder = re.sub(r"[^/\\]*\Z", "", os.path.commonprefix(named["files"]))
    files = {"folder": folder, "files": [file.removeprefix(folder) for file in named["files"]]}
    return named | {"documents": named | files, "probe": probe}


MIGRATIONS = (_from_1,)
