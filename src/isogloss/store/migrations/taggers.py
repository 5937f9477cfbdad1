"""Taggers of format 1: a zip archive of a manifest and each language's arrays."""

import io
import json
import zipfile

import numpy as np

from isogloss.core.limits import MAX_TABLE_SIZE
from isogloss.core.numerics import unit
from isogloss.store.records import Manifest, Parts


def parse(data: bytes) -> Manifest:
    if not data.startswith(b"PK"):
        return json.loads(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 4 * MAX_TABLE_SIZE:
            raise ValueError("it is too large")
        manifest = json.loads(archive.read("isogloss-tagger.json"))
        for number, model in enumerate(manifest["models"].values()):
            for file in zipfile.Path(archive, f"{number}/").iterdir():
                model[file.stem] = np.load(io.BytesIO(file.read_bytes()), allow_pickle=False)
    return manifest


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    models = {
        code: {
            "view": model | {"usage": model | {"vectors": model["usage"]}},
            "crf": model,
            "probe": _probe(model) | {"language": code, "encoded": False, "axes": model["axes"]},
        }
        for code, model in manifest["models"].items()
    }
    return manifest | {"tagset": manifest, "models": models}


def _probe(model: Manifest) -> Manifest:
    """The landmarks are frequent words on the model's axes. A probe reads no punctuation."""
    rows = [row for row, word in enumerate(model["frequent"]) if word[:1].isalpha()]
    rows = rows[: len(rows) // 2 * 2]
    differences = model["landmarks"][rows[::2]] - model["landmarks"][rows[1::2]]
    words = [model["frequent"][row] for row in rows]
    return {"words": words, "vector": unit(differences.ravel()), "groups": len(differences)}


MIGRATIONS = (_from_1,)
