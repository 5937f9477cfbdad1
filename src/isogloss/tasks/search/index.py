"""A collection with a byte for each value of its vectors: built, scanned, saved and reopened."""

import logging
from dataclasses import dataclass

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.formats.sources import Encoding, Source
from isogloss.space.probe import Probe
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.store.kinds import Kind
from isogloss.store.migrations import indexes
from isogloss.store.records import check_array
from isogloss.tasks.search.collection import Collection, DocumentSource, read_collection
from isogloss.text.tokenizer import refuse_unsegmented

logger = logging.getLogger(__name__)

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

    def __post_init__(self) -> None:
        check_array(self.codes, "i", len(self.documents), len(self.probe.vector))
        check_array(self.scales, "f", len(self.documents.starts) - 1)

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
        INDEX.save(path, self)


INDEX = Kind("isogloss-index", "a saved index", Index, indexes.MIGRATIONS, manifest="index.json")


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
    source = Source.of(documents, encoding, "the documents")
    if out:
        INDEX.check_output(out, [source.path])
    collection = read_collection(source)
    if out and INDEX.is_at(out):
        try:
            kept = load_index(out)
            same = kept.language == language and kept.documents.checksum == collection.checksum
            if same and kept.probe.fits(space, exactly=True):
                return kept
        except InputError as error:
            logger.warning("%s Building it anew.", error)
    index = _encoded(space, collection, probe, source.name)
    if out:
        index.save(out)
        logger.info("Saved the index of %s documents in %s", f"{len(index):,}", out)
    return index


def _encoded(space: Space, documents: Collection, probe: Probe, name: str) -> Index:
    count, language = len(documents), probe.language
    if not space[language].tokenizer.segmenter:
        refuse_unsegmented("\n".join(documents.texts(range(min(count, 100)))), name)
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
        raise InputError(f"{name} cannot be read as {language}. Check the language.")
    if len(unread):
        logger.warning(
            "%s: %d of the documents cannot be read as %s, and are left out (the first: line %d)",
            *(name, len(unread), language, unread[0]),
        )
    return Index(documents, codes, scales, probe)


def load_index(path: FilePath) -> Index:
    """Open a saved index, and check it. Its vectors and texts are memory-mapped."""
    return INDEX.load(path)
