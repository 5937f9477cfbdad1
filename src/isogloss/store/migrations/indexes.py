"""Indexes of earlier formats."""

import re

import numpy as np

from isogloss.store.records import Manifest, Parts


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    named = {name: parts[number] for name, (number, *_) in manifest["parts"].items()}
    probe = manifest["probe"] | {"vector": np.array(manifest["probe"]["vector"], np.float32)}
    folder = _shared_folder(named["files"])
    files = {"folder": folder, "files": [file.removeprefix(folder) for file in named["files"]]}
    return named | {"documents": named | files, "probe": probe}


def _shared_folder(paths: list[str]) -> str:
    """The paths have the separators of the system that made the index."""
    above = (path[: cut.end()] for path in paths[:1] for cut in re.finditer(r"[/\\]", path))
    return max((each for each in above if all(p.startswith(each) for p in paths)), default="")


MIGRATIONS = (_from_1,)
