"""The vectors of which a word's final vector is a weighted sum."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from isogloss.methods.auto.placement import Monolingual
from isogloss.methods.auto.sizes import Widths
from isogloss.space.language import Language
from isogloss.space.search import top_k
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain, Step, apply_chain, unit
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.training.ridge import fit_subwords

# Each part is (where it comes from, the block that it adds to).
PARTS = (
    ("own", "meaning"),
    ("own", "spelling"),
    ("own", "context"),
    ("ngrams", "meaning"),
    ("ngrams", "spelling"),
    ("neighbours", "meaning"),
    ("neighbours", "spelling"),
)
TRAITS = ("known", "frequency", "listed", "unseen")  # A part's weight is linear in these.

_SPELLING_ROWS = 1 << 15
_RIDGE = 2.0
_NEIGHBOURS, _NEAR, _FALLOFF = 20, 0.7, 0.15
_WORDS_PER_BLOCK = 20_000


def spelling_table(width: int, seed: int) -> SubwordTable:
    """Return random codes for n-grams. Words of any language that share n-grams lie near."""
    signs = np.random.default_rng(seed).integers(0, 2, (_SPELLING_ROWS, width), np.int8) * 2 - 1
    return SubwordTable(signs.astype(np.float16), 2, 4, chain=(Step("unit"),))


@dataclass(frozen=True)
class Parts:
    """One language's parts. Those from the dictionary hold meaning and spelling side by side."""

    meaning: Language
    spelling: Language
    contexts: np.ndarray
    counts: np.ndarray
    listed: np.ndarray  # Whether each word of the vocabulary is in a dictionary.
    ngrams: SubwordTable | None = None
    neighbours: np.ndarray | None = None

    @property
    def widths(self) -> Widths:
        return Widths(self.meaning.dim, self.spelling.dim, self.contexts.shape[1])

    def of(self, words: list[str]) -> tuple[list[np.ndarray], np.ndarray]:
        """Return the words' vectors for each of `PARTS`, and their `TRAITS`."""
        rows = np.array([self.meaning.index.get(word, -1) for word in words], np.int64)
        known, split = (rows >= 0)[:, None], [self.meaning.dim]
        nothing = np.zeros((len(words), self.meaning.dim + self.spelling.dim), np.float32)
        vectors = [
            self.meaning.lookup(words),
            self.spelling.lookup(words),
            self.contexts[rows] * known,
            *np.hsplit(self.ngrams.vectors(words) if self.ngrams else nothing, split),
            *np.hsplit(
                nothing if self.neighbours is None else self.neighbours[rows] * known, split
            ),
        ]
        frequency = np.log(np.minimum(self.counts[rows], 2000) / 30) / 2
        traits = np.column_stack([np.ones(len(rows)), frequency, self.listed[rows]]) * known
        return vectors, np.hstack([traits, ~known]).astype(np.float32)

    def vectors(self, words: list[str], weights: np.ndarray) -> np.ndarray:
        """Return the sums of the parts, given a weight for each part and trait."""
        sums = np.zeros((len(words), sum(self.widths)), np.float32)
        for start in range(0, len(words), _WORDS_PER_BLOCK):
            rows = slice(start, start + _WORDS_PER_BLOCK)
            vectors, traits = self.of(words[rows])
            for (_, block), part, weight in zip(PARTS, vectors, weights, strict=True):
                sums[rows, self.widths.columns(block)] += (traits @ weight)[:, None] * part
        return sums

    def language(self, weights: np.ndarray) -> Language:
        """Return the finished language, whose tables give unseen words the same sums."""
        widths, axes = self.widths, np.eye(sum(self.widths), dtype=np.float32)
        into = {
            part: np.float32(weight[TRAITS.index("unseen")]) * axes[widths.columns(part[1])]
            for part, weight in zip(PARTS, weights, strict=True)
        }
        tables = [(table, into["own", "meaning"]) for table in self.meaning.subwords]
        tables += [(table, into["own", "spelling"]) for table in self.spelling.subwords]
        if self.ngrams:
            tables += [(self.ngrams, np.vstack([into["ngrams", b] for b in widths._fields[:2]]))]
        return replace(
            self.meaning,
            vectors=unit(self.vectors(self.meaning.words, weights)),
            subwords=tuple(
                replace(table, chain=(*table.chain, Step("multiply", matrix)))
                for table, matrix in tables
            ),
            chain=(),
        )


def gather_parts(
    models: Mapping[str, Monolingual],
    matrices: Mapping[str, Mapping[str, np.ndarray]],
    spelling: SubwordTable,
    lexicons: Mapping[LanguagePair, Lexicon],
    widths: Widths,
) -> dict[str, Parts]:
    def into_space(code: str, block: str) -> Chain:
        matrix = np.ascontiguousarray(matrices[block][code][:, : getattr(widths, block)])
        return *models[code].centring(block), Step("multiply", matrix), Step("unit")

    own = {
        code: Parts(
            model.language.transformed(into_space(code, "meaning")),
            replace(model.language, vectors=model.spellings, subwords=(spelling,)),
            apply_chain(into_space(code, "context"), model.contexts),
            model.counts,
            np.zeros(len(model.counts), bool),
        )
        for code, model in models.items()
    }

    def with_dictionary(code: str) -> Parts:
        words, targets = _translated(code, own, lexicons)
        if not words:
            return own[code]
        rows = np.array([models[code].language.index.get(word, -1) for word in words])
        listed = np.isin(np.arange(len(own[code].counts)), rows)
        neighbours = _from_neighbours(models[code], rows[rows >= 0], targets[rows >= 0])
        ngrams = fit_subwords(words, targets, min_n=2, max_n=6, ridge=_RIDGE)
        return replace(own[code], listed=listed, ngrams=ngrams, neighbours=neighbours)

    return {code: with_dictionary(code) for code in models}


def _translated(
    code: str, own: Mapping[str, Parts], lexicons: Mapping[LanguagePair, Lexicon]
) -> tuple[list[str], np.ndarray]:
    """Return a language's dictionary words, and the mean meaning and spelling of their entries."""
    entries = {other: lexicon_between(lexicons, code, other) for other in own if other != code}
    index = _numbered([word for lexicon in entries.values() for word in lexicon.sources])
    split = own[code].meaning.dim
    sums = np.zeros((len(index), split + own[code].spelling.dim), np.float32)
    for other, lexicon in entries.items():
        if not lexicon:
            continue
        parts, translations = own[other], _numbered(lexicon.targets)
        rows = np.array([parts.meaning.index.get(word, -1) for word in translations])
        # A frequent translation is the likelier one, and has the better vector.
        trust = np.where(rows >= 0, (np.minimum(parts.counts[rows], 3000) / 5) ** 0.25, 0.5)
        words, columns = lexicon.rows(index, translations).T
        shape = len(index), len(translations)
        links = csr_array((trust[columns].astype(np.float32), (words, columns)), shape)
        sums[:, :split] += links @ parts.meaning.lookup(list(translations))
        sums[:, split:] += links @ parts.spelling.lookup(list(translations))
    sums *= np.sqrt(2 / np.maximum(np.einsum("ij,ij->i", sums, sums), 1e-12))[:, None]
    return list(index), sums


def _numbered(words: list[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(dict.fromkeys(words))}


def _from_neighbours(
    model: Monolingual, rows: np.ndarray, targets: np.ndarray
) -> np.ndarray | None:
    """Give each word the translations of the nearest other words that have some."""
    if not len(rows):
        return None
    usage = unit(np.hstack([model.centred("meaning"), model.centred("context")]))
    nearest, cosines = top_k(usage, usage[rows], _NEIGHBOURS)
    shares = np.exp((cosines - _NEAR) / _FALLOFF) * (rows[nearest] != np.c_[: len(usage)])
    shares /= 1 + shares.sum(axis=1, keepdims=True)  # With no near word, the vector stays short.
    starts = np.arange(0, nearest.size + 1, nearest.shape[1])
    return csr_array((shares.ravel(), nearest.ravel(), starts), (len(usage), len(rows))) @ targets
