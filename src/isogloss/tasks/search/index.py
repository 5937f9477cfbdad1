"""A collection with a byte for each value of its vectors: built, scanned, saved and reopened."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import blocks, evenly, quantised
from isogloss.formats.sources import Encoding, Source
from isogloss.space.probe import Probe
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.store.kinds import Kind
from isogloss.store.migrations import indexes
from isogloss.store.records import check_array
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.search.collection import Collection, DocumentSource, read_collection
from isogloss.text.tokenizer import refuse_unsegmented

logger = logging.getLogger(__name__)

_TEXTS_PER_BATCH = 16_384
_JUDGED = 300  # Documents, for their language. A stray foreign one may still be what is sought.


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
        penalties = np.where(self.scales, np.float32(0), np.float32(np.inf))
        return top_k(queries, self.codes, k, penalties, scales=self.scales)

    def save(self, path: FilePath) -> None:
        """Write the index as a folder, which does not say where the documents were.

        An index already there is replaced in one step.
        """
        INDEX.save(path, replace(self, documents=replace(self.documents, folder="")))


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
                return replace(kept, documents=replace(kept.documents, folder=collection.folder))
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
    guard, sample = LanguageGuard(space, language), evenly(count, _JUDGED)
    guard.judge(guard.openings(documents.texts(sample)), name)
    codes, scales = np.empty((count, len(probe.vector)), np.int8), np.empty(count, np.float32)
    with progress.task("Encoding", count if count > _TEXTS_PER_BATCH else 0, "texts") as advance:
        for rows in blocks(count, _TEXTS_PER_BATCH):
            vectors = space.encode(documents.texts(range(count)[rows]), language)
            codes[rows], scales[rows] = quantised(vectors, 8)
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
