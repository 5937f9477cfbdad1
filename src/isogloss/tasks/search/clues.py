"""What can be seen of a text beside its candidates, word by word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.core.numerics import blocks
from isogloss.space.space import Space
from isogloss.tasks.proofread.typography import MARKS
from isogloss.text.capitals import names_in
from isogloss.text.lexicon import LanguagePair, lexicon_between
from isogloss.text.likeness import sounds

WORD_CLUES = ("constant", "crowding", "rarity", "listed", "number", "name")
CELL_CLUES = ("cosine", "high cosine", "alike", "alike name", "same", "entry", "distance")
TEXT_CLUES = ("length", "marks")
OBJECTIONS = ("gap", "mismatch")  # Those of proofreading.
PAIR_CLUES = (
    "constant",
    "margin",
    "size",
    "better side",
    "worst half",
    "lone names",
    *TEXT_CLUES,
    *OBJECTIONS,
)

_LONGEST = 128, 1000  # Words that are read of a query, and of a document.
CHARACTERS_PER_WORD = 20  # No more of a text is tokenised.
_CHARACTERS_PER_GROUP = 1_000_000
_BACKGROUND, _SHARPNESS = 1500, 15.0


class Clues(NamedTuple):
    """A query's ``n`` tokens beside the ``m`` tokens of all its ``k`` candidates."""

    cells: Any  # (n, m, CELL_CLUES)
    asked: Any  # (n, WORD_CLUES)
    offered: Any  # (m, WORD_CLUES)
    owners: Any  # (m, k): 1 where a token is that candidate's.
    texts: Any  # (k, TEXT_CLUES)
    cosines: Any  # (k,)


class _Texts:
    """Texts of one language as numbers of their distinct words, and what is known of those."""

    def __init__(
        self, space: Space, pair: LanguagePair, texts: Sequence[str], longest: int
    ) -> None:
        encoder, ids = space.encoder(pair[0]), dict[str, int]()
        tokenizer, texts = (
            encoder.language.tokenizer,
            [text[: CHARACTERS_PER_WORD * longest] for text in texts],
        )
        self.tokens = [
            np.array(
                [
                    ids.setdefault(w[:MAX_TOKEN_LENGTH], len(ids))
                    for w in tokenizer(text)[:longest] or [""]
                ]
            )
            for text in texts
        ]
        self.words, rows = encoder.rows(list(ids))
        self.sounds = np.array(sounds(self.words), object)
        self.letters = np.array([*map(len, self.sounds)], np.float32)
        self.vectors = encoder.word_vectors(self.words)
        self.entries = lexicon_between(space.lexicons, *pair).translations()
        columns = {
            "constant": np.ones(len(ids)),
            "crowding": self._crowding(space, pair[1]),
            "rarity": -np.log(encoder.language.shares[rows] + 1e-5) / 3 - 3,
            "listed": [word in self.entries for word in self.words],
            "number": [word[:1].isdigit() for word in self.words],
            "name": np.zeros(len(ids)),
        }
        traits = _stacked(columns, WORD_CLUES)
        self.traits = [traits[tokens] for tokens in self.tokens]
        for text, tokens, own in zip(texts, self.tokens, self.traits, strict=True):
            capitalised = tokenizer(" ".join(names_in(text).values()))
            names = {ids.get(word) for word in capitalised}
            own[:, -1] = [token in names for token in tokens.tolist()]
        usual = encoder.length
        self.lengths = np.log([self.letters[tokens].sum() / usual + 10 for tokens in self.tokens])
        self.marks = np.array([[min(len(m.findall(t)), 4) for m in MARKS.values()] for t in texts])

    def _crowding(self, space: Space, other: str) -> np.ndarray:
        """How near each word is to a random word of the other language: a soft maximum."""
        encoder = space.encoder(other)
        background = encoder.word_vectors(encoder.language.words[:_BACKGROUND])
        shares = encoder.language.shares[: len(background)]
        parts = (self.vectors[rows] for rows in blocks(len(self.vectors)))
        sums = [np.exp(_SHARPNESS * part @ background.T) @ shares for part in parts]
        return np.log(np.concatenate(sums) / shares.sum()) / 3


def gather_clues(
    space: Space,
    pair: LanguagePair,
    texts: tuple[Sequence[str], Sequence[str]],
    candidates: Sequence[np.ndarray],
    cosines: Sequence[np.ndarray],
    longest: tuple[int, int] = _LONGEST,
) -> Iterator[Clues]:
    """Yield the clues of each query, whose ``candidates`` are numbers of documents."""
    for first, last in pairwise(_groups(texts, candidates)):
        used = np.unique(np.concatenate(candidates[first:last]))
        queries = _Texts(space, pair, texts[0][first:last], longest[0])
        documents = _Texts(space, (pair[1], pair[0]), [texts[1][at] for at in used], longest[1])
        entries = _entries(queries, documents)
        for at in range(first, last):
            chosen = np.searchsorted(used, candidates[at])
            yield _clues(queries, at - first, documents, chosen, entries, cosines[at])


def _groups(
    texts: tuple[Sequence[str], Sequence[str]], candidates: Sequence[np.ndarray]
) -> Iterator[int]:
    """Cut the queries where their texts and candidates have grown to a bounded size."""
    size, seen = _CHARACTERS_PER_GROUP, set[int]()
    for at, rows in enumerate(candidates):
        if size >= _CHARACTERS_PER_GROUP:
            yield at
            size, seen = 0, set()
        new = set(rows.tolist()) - seen
        size += len(texts[0][at]) + sum(len(texts[1][row]) for row in new)
        seen |= new
    yield len(candidates)


def _entries(queries: _Texts, documents: _Texts) -> csr_array:
    columns = {word: at for at, word in enumerate(documents.words)}
    places = [
        (row, columns[entry])
        for row, word in enumerate(queries.words)
        for entry in queries.entries.get(word, ())
        if entry in columns
    ]
    shape = len(queries.words), len(documents.words)
    return csr_array((np.ones(len(places), np.float32), np.reshape(places, (-1, 2)).T), shape)


def _clues(
    queries: _Texts,
    query: int,
    documents: _Texts,
    chosen: np.ndarray,
    entries: csr_array,
    cosines: np.ndarray,
) -> Clues:
    left, asked = queries.tokens[query], queries.traits[query]
    sizes = np.array([len(documents.tokens[at]) for at in chosen])
    right, places = np.unique(
        np.concatenate([documents.tokens[at] for at in chosen]), return_inverse=True
    )
    offered = np.concatenate([documents.traits[at] for at in chosen])
    owners = np.repeat(np.arange(len(chosen)), sizes)

    near = (queries.vectors[left] @ documents.vectors[right].T)[:, places]
    shared = cdist(
        queries.sounds[left], documents.sounds[right], scorer=Indel.normalized_similarity
    )
    # Short words are alike by chance.
    long = np.minimum(np.minimum.outer(queries.letters[left], documents.letters[right]) / 6, 1)
    alike = (np.maximum(2 * shared - 1, 0) * long)[:, places]
    shares = (np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners] + 0.5) / sizes[owners]
    # Places say something only between texts of about the same length.
    even = (np.minimum(sizes, len(left)) / np.maximum(sizes, len(left)))[owners]
    cells = {
        "cosine": near,
        "high cosine": np.maximum(near - 0.4, 0),
        "alike": alike,
        "alike name": alike * np.maximum.outer(asked[:, -1], offered[:, -1]),
        "same": (shared == 1)[:, places],
        "entry": entries[left].toarray()[:, right[places]],
        "distance": abs((np.arange(len(left))[:, None] + 0.5) / len(left) - shares) * even,
    }
    texts = {
        "length": np.log1p(((documents.lengths[chosen] - queries.lengths[query]) / 0.2) ** 2),
        "marks": abs(documents.marks[chosen] - queries.marks[query]).sum(axis=1),
    }
    return Clues(
        _stacked(cells, CELL_CLUES),
        asked,
        offered,
        np.eye(len(chosen), dtype=np.float32)[owners],
        _stacked(texts, TEXT_CLUES),
        np.asarray(cosines, np.float32),
    )


def _stacked(clues: dict[str, Any], names: Sequence[str]) -> np.ndarray:
    return np.stack([clues[name] for name in names], axis=-1, dtype=np.float32)
