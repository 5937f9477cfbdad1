"""A folder for TensorBoard's embedding projector."""

import re
from collections.abc import Mapping

import numpy as np

from isogloss.core.errors import InputError
from isogloss.space.language import Language
from isogloss.store.files import FilePath, local_path, replacing

_CONFIG = "projector_config.pbtxt"
_SETTINGS = b"""embeddings {
  tensor_name: "isogloss"
  tensor_path: "vectors.tsv"
  metadata_path: "metadata.tsv"
}
"""


def write_projector(path: FilePath, languages: Mapping[str, Language]) -> None:
    """Write the languages as one table of unit vectors, labelled by word, language and rank."""
    folder = local_path(path)
    if folder.is_file() or (any(folder.glob("[!.]*")) and not _is_ours(path)):
        raise InputError(f"{path} holds something else. Choose a new or empty folder.")
    with (
        replacing(folder / "vectors.tsv") as vectors,
        replacing(folder / "metadata.tsv") as labels,
        replacing(folder / _CONFIG) as config,
    ):
        config.write(_SETTINGS)
        labels.write(b"word\tlanguage\trank\n")
        for code, language in languages.items():
            np.savetxt(vectors, language.unit_vectors, "%.6g", "\t")
            for rank, word in enumerate(language.words, 1):
                labels.write(f"{_cell(word)}\t{_cell(code)}\t{rank}\n".encode())


def _is_ours(path: FilePath) -> bool:
    config = local_path(path) / _CONFIG
    return config.is_file() and config.read_bytes() == _SETTINGS


def _cell(text: str) -> str:
    return re.sub(r"[\t\r\n]", "_", text)
