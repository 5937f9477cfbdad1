"""A folder for TensorBoard's embedding projector."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from isogloss.space.language import Language
from isogloss.store.files import FilePath, local_path, replacing
from isogloss.store.outputs import Output, begins_with, refuse_changed, writing

_CONFIG = "projector_config.pbtxt"
_TABLES = "vectors.tsv", "metadata.tsv"
_SETTINGS = b"""embeddings {
  tensor_name: "isogloss"
  tensor_path: "vectors.tsv"
  metadata_path: "metadata.tsv"
}
"""


def _is_earlier(folder: Path) -> bool:
    if not any(folder.glob("[!.]*")):
        return True
    tables = filter(Path.exists, (folder / name for name in _TABLES))
    is_ours = begins_with(folder / _CONFIG, re.escape(_SETTINGS) + b"$")
    return is_ours and all(map(refuse_changed, tables))


PROJECTOR = Output("an export for the projector", _is_earlier, is_folder=True)


def write_projector(path: FilePath, languages: Mapping[str, Language]) -> None:
    """Write the languages as one table of unit vectors, labelled by word, language and rank."""
    folder = local_path(path)
    with (
        writing(folder / _TABLES[0]) as vectors,
        writing(folder / _TABLES[1]) as labels,
        replacing(folder / _CONFIG) as config,
    ):
        config.write(_SETTINGS)
        labels.write(b"word\tlanguage\trank\n")
        for code, language in languages.items():
            np.savetxt(vectors, language.unit_vectors, "%.6g", "\t")
            for rank, word in enumerate(language.words, 1):
                labels.write(f"{_cell(word)}\t{_cell(code)}\t{rank}\n".encode())


def _cell(text: str) -> str:
    return re.sub(r"[\t\r\n]", "_", text)
