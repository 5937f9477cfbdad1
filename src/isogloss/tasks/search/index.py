"""A collection with a byte for each value of its vectors: built, scanned, saved and reopened."""

import json
import logging
from dataclasses import dataclass
from typing import Any

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.formats.files import FilePath, local_path
from isogloss.formats.sources import Encoding, Source
from isogloss.sentences.probe import Probe
from isogloss.space.folder import Reader, Writer, is_leftover, write_folder
from isogloss.space.space import Space
from isogloss.tasks.search.collection import Collection, DocumentSource, read_collection
from isogloss.text.tokenizer import refuse_unsegmented

logger = logging.getLogger(__name__)

FORMAT, FORMAT_VERSION = "isogloss-index", 1
MANIFEST = "index.json"

_TEXTS_PER_BATCH = 16_384
_ROWS_PER_BLOCK = 256  # As floats they stay in the processor's cache.
_SCORES_AT_ONCE = 1 << 23


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """Document ``i`` has the vector ``codes[i] * scales[i]``. One that cannot be read has zeros."""

    documents: Collection
    codes: np.ndarray
    scales: np.ndarray
    probe: Probe

    def __len__(self) -> int:
        return len(self.codes)

    def __repr__(self) -> str:
        return f"Index({len(self):,} documents in {self.language})"

    @property
    def language(self) -> str:
        return self.probe.language

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.codes[rows] * self.scales[rows, None]

    def nearest(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows and cosines of each query's ``k`` nearest readable documents."""
        k = min(k, int(np.count_nonzero(self.scales)))
        rows, cosines = np.zeros((len(queries), 0), np.int64), queries[:, :0]
        step = max(_SCORES_AT_ONCE // max(len(queries), 1), _ROWS_PER_BLOCK)
        for start in range(0, len(self), step):
            scores = np.hstack([cosines, self._cosines(queries, slice(start, start + step))])
            best = np.argpartition(scores, -min(k, scores.shape[1]), axis=1)[:, -k:]
            found = start + best - rows.shape[1]
            earlier = np.nonzero(best < rows.shape[1])
            found[earlier] = rows[earlier[0], best[earlier]]
            rows, cosines = found, np.take_along_axis(scores, best, axis=1)
        order = np.lexsort((rows, -cosines))
        return np.take_along_axis(rows, order, axis=1), np.take_along_axis(cosines, order, axis=1)

    def _cosines(self, queries: np.ndarray, rows: slice) -> np.ndarray:
        codes, scales = self.codes[rows], self.scales[rows]
        scores = np.empty((len(queries), len(codes)), np.float32)
        for start in range(0, len(codes), _ROWS_PER_BLOCK):
            block = slice(start, start + _ROWS_PER_BLOCK)
            scores[:, block] = queries @ codes[block].astype(np.float32).T
        scores *= scales
        scores[:, scales == 0] = -np.inf
        return scores

    def save(self, path: FilePath) -> None:
        """Write the index as a folder. An index already there is replaced in one step."""
        check_destination(path)

        def describe(files: Writer) -> dict[str, Any]:
            parts = vars(self.documents) | {"codes": self.codes, "scales": self.scales}
            about = {"name": parts.pop("name"), "probe": self.probe.as_dict()}
            head = {"format": FORMAT, "format_version": FORMAT_VERSION}
            return head | about | {"parts": files.named(parts)}

        write_folder(local_path(path) / MANIFEST, describe)


def index_documents(
    space: Space,
    documents: DocumentSource,
    language: str,
    *,
    out: FilePath | None = None,
    encoding: Encoding = "utf-8",
) -> Index:
    """Encode documents, a path or texts, for `search`.

    With ``out`` the index is kept in that folder. If the same one is there already, it is opened.
    """
    probe = Probe.of(space, language)
    if out:
        check_destination(out)
    collection = read_collection(Source.of(documents, encoding, "the documents"))
    if out and (local_path(out) / MANIFEST).exists():
        try:
            kept = load_index(out)
            same = kept.language == language and kept.documents.checksum == collection.checksum
            if same and kept.probe.fits(space, exactly=True):
                return kept
        except InputError as error:
            logger.warning("%s Building it anew.", error)
    index = _encoded(space, collection, probe)
    if out:
        index.save(out)
        logger.info("Saved the index of %s documents in %s", f"{len(index):,}", out)
    return index


def _encoded(space: Space, documents: Collection, probe: Probe) -> Index:
    count, language = len(documents), probe.language
    if not space[language].tokenizer.segmenter:
        refuse_unsegmented("\n".join(documents.texts(range(min(count, 100)))), documents.name)
    codes, scales = np.empty((count, len(probe.vector)), np.int8), np.empty(count, np.float32)
    with progress.task("Encoding", count if count > _TEXTS_PER_BATCH else 0, "texts") as advance:
        for start in range(0, count, _TEXTS_PER_BATCH):
            rows = slice(start, start + _TEXTS_PER_BATCH)
            vectors = space.encode(documents.texts(range(count)[rows]), language)
            scales[rows] = np.abs(vectors).max(axis=1) / 127
            vectors /= np.where(scales[rows] > 0, scales[rows], 1)[:, None]
            codes[rows] = np.rint(vectors, out=vectors)
            advance(len(vectors))
    unread = documents.lines[scales == 0]
    if len(unread) == count:
        raise InputError(f"{documents.name} cannot be read as {language}. Check the language.")
    if len(unread):
        logger.warning(
            "%s: %d of the documents cannot be read as %s, and are left out (the first: line %d)",
            *(documents.name, len(unread), language, unread[0]),
        )
    return Index(documents, codes, scales, probe)


def check_destination(path: FilePath) -> None:
    """Only an earlier index may be replaced."""
    folder = local_path(path)
    if folder.is_file():
        raise InputError(f"{path} is a file. Name a folder to keep the index in.")
    if (folder / MANIFEST).is_file():
        with (folder / MANIFEST).open("rb") as file:
            if FORMAT.encode() in file.read(100):
                return
    for entry in folder.iterdir() if folder.exists() else ():
        if entry.name != ".DS_Store" and not is_leftover(entry):
            raise InputError(
                f"{path} holds {entry.name}, and is not an index. Choose a new or empty folder."
            )


def load_index(path: FilePath) -> Index:
    """Open a saved index. Its vectors and texts are memory-mapped."""
    folder = local_path(path)
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{path} is not a saved index. Give --documents as well, to make one.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] <= FORMAT_VERSION:
            parts = Reader(folder, manifest["generation"]).named(manifest["parts"])
            codes, scales = parts.pop("codes"), parts.pop("scales")
            documents, probe = Collection(manifest["name"], **parts), Probe.read(manifest["probe"])
            sizes = {len(codes), len(scales), len(documents), len(documents.starts) - 1}
            if len(sizes) > 1 or codes.shape[1:] != probe.vector.shape:
                raise ValueError("its parts differ in size")
            return Index(documents, codes, scales, probe)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"the index {path} is damaged ({error}).") from None
    raise InputError(f"the index {path} needs a newer isogloss.")
