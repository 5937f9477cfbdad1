"""What shows that a word is a slip for its neighbour: its letters, its family and its company."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from isogloss.tasks.proofread.neighbours import Neighbours, bare, like_changes, skeletons
from isogloss.tasks.proofread.section import Section, Side
from isogloss.text.words import code_points

Clues = dict[str, np.ndarray]

_ORDERS = 6
_DISCOUNT = 0.8
_NEGLIGIBLE = 0.03  # Of a word's links.


def spelling_clues(section: Section, partners: np.ndarray, pairs: Neighbours) -> Clues:
    """``partners`` are those of the first side's tokens."""
    side, (suspect, meant, _, _) = section.sides[0], pairs
    counts = side.corpus.counts
    found = {
        "count": np.log(counts[suspect]),
        "once": counts[suspect] == 1,
        "meant count": np.log(counts[meant]),
        "meant once": counts[meant] == 1,
        "name": side.named[suspect],
        "meant name": side.named[meant],
        "neighbours": np.log(np.bincount(np.r_[suspect, meant])[suspect]),
        "meant neighbours": np.log(np.bincount(np.r_[suspect, meant])[meant]),
    }
    meaning = _meaning(section, partners, pairs)
    return found | _letters(side, pairs) | _family(side, pairs) | meaning | _company(side, pairs)


def _letters(side: Side, pairs: Neighbours) -> Clues:
    words, (suspect, meant, start, rest) = side.corpus.words, pairs
    lengths = np.array([*map(len, words)])
    plain, shapes = np.array(bare(words), object), np.array(skeletons(words), object)
    grown = lengths[suspect] - lengths[meant]
    found = {
        "length": np.log(lengths[meant]),
        "longer": grown > 0,
        "shorter": grown < 0,
        "several letters": lengths[suspect] - start - rest > 1,
        "accents alone": plain[suspect] == plain[meant],
        "same skeleton": shapes[suspect] == shapes[meant],
    }
    for name, (totals, worst) in _surprises(words).items():
        found[f"surprise, {name}"] = np.arcsinh((totals[suspect] - totals[meant]) / 3)
        found[f"worst letter, {name}"] = worst[suspect]
        found[f"meant worst letter, {name}"] = worst[meant]
    counts = side.corpus.counts
    for kind, weights in ("all", np.ones(len(suspect))), ("repeated", 1.0 * (counts[suspect] > 1)):
        changes = like_changes(words, pairs, weights)
        found |= {f"{kind} like changes, {n}": np.log1p(each) for n, each in changes.items()}
    return found


def _surprises(words: list[str]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """How odd each word's letters are by the other words': in all, and the oddest one."""
    found = {}
    for name, step in ("forwards", 1), ("backwards", -1):
        text = "".join(f"{' ' * (_ORDERS - 1)}{word[::step]}\n" for word in words)
        letters = np.unique(code_points(text), return_inverse=True)[1]
        places = np.flatnonzero(code_points(text) != ord(" "))
        firsts = np.cumsum([0, *(len(word) + 1 for word in words[:-1])])
        size, history = letters.max() + 1, np.zeros(len(places), np.int64)
        chance = np.full(len(places), 1 / size)
        for order in range(1, _ORDERS + 1):
            grams, gram = np.unique(history * size + letters[places], return_inverse=True)
            seen, total = np.bincount(gram)[gram] - 1, np.bincount(history)[history] - 1
            kinds = np.bincount(grams // size)[history] - (seen == 0)
            mixed = (seen - _DISCOUNT).clip(0) + _DISCOUNT * kinds * chance
            chance = np.where(total > 0, mixed / np.maximum(total, 1), chance)
            if order in (3, _ORDERS) and (step == 1 or order == _ORDERS):
                each = -np.log(chance)
                sums = np.add.reduceat(each, firsts), np.maximum.reduceat(each, firsts)
                found[f"{order} {name}"] = sums
            if order < _ORDERS:
                longer = history * size + letters[places - order]
                history = np.unique(longer, return_inverse=True)[1]
    return found


def _family(side: Side, pairs: Neighbours) -> Clues:
    """A regular form is tied with confidence to a lexeme that has others."""
    lexemes, suspect, meant = side.lexemes, pairs.suspect, pairs.meant
    others = np.bincount(lexemes)[lexemes] - 1
    tied = np.array([tie.confidence for tie in side.ties]) * (others > 0)
    return {
        "tied": tied[suspect],
        "family": np.log1p(others[suspect]),
        "meant family": np.log1p(others[meant]),
        "same family": (lexemes[suspect] == lexemes[meant]) * tied[suspect],
    }


def _meaning(section: Section, partners: np.ndarray, pairs: Neighbours) -> Clues:
    """Whether the suspect's lines have what the meant word is translated as."""
    (own, other), suspect, meant = section.sides, pairs.suspect, pairs.meant
    tokens, counts, linked = own.corpus.tokens, own.corpus.counts, partners >= 0
    per_use, found = diags_array(1 / counts), Clues()
    lines = per_use @ _table(tokens, own.line, (len(counts), len(own.lines)))
    for name, kinds in ("form", np.arange(len(other.corpus.words))), ("lexeme", other.lexemes):
        theirs, size = kinds[other.corpus.tokens], kinds.max() + 1
        holds = _table(other.line, theirs, (len(own.lines), size)).sign()
        links = per_use @ _table(tokens[linked], theirs[partners[linked]], (len(counts), size))
        links = links * (links >= _NEGLIGIBLE)
        beside = lines @ holds
        rare = links @ diags_array(1 - holds.mean(axis=0))
        fit, usual = (_products(rare, meant, beside, each) for each in (suspect, meant))
        found |= {
            f"{name} fit": np.sqrt(fit),
            f"usual {name} fit": np.sqrt(usual),
            f"share of {name} fit": np.minimum((fit + 0.01) / (usual + 0.01), 2),
            f"same {name} links": _products(links.sqrt(), suspect, links.sqrt(), meant),
        }
    return found | {"linked": np.bincount(tokens, linked)[suspect] / counts[suspect]}


def _company(side: Side, pairs: Neighbours) -> Clues:
    """Whether the meant word stands beside the suspect's neighbours elsewhere."""
    tokens, counts, size = side.corpus.tokens, side.corpus.counts, len(side.corpus.words)
    inner, found = np.flatnonzero(np.diff(side.line) == 0), {}
    following = _table(tokens[inner], tokens[inner + 1], (size, size))
    for name, table in ("after", following), ("before", csr_array(following.T)):
        seen = table.tocoo()
        expected = counts[seen.row] * counts[seen.col] / len(tokens)
        odds = csr_array((np.log1p(seen.data / (expected + 0.02)), seen.coords), table.shape)
        shares = diags_array(1 / counts) @ table
        found[f"word {name}"] = _products(shares, pairs.suspect, odds, pairs.meant)
        repeated = shares * (table > 1)
        found[f"usual word {name}"] = repeated.sum(axis=1)[pairs.meant]
    return found


def _table(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _products(few: csr_array, rows: np.ndarray, many: csr_array, others: np.ndarray) -> np.ndarray:
    """Return ``few[rows[i]] @ many[others[i]]`` for each i."""
    cells = few[rows].tocoo()
    many.sort_indices()
    values = many[others[cells.row], cells.col] if cells.nnz else 0
    return np.bincount(cells.row, cells.data * values, len(rows))
