"""Where a translation score comes from: by kind of word, and word by word."""

from collections.abc import Sequence
from itertools import pairwise

from isogloss.evaluate.translation import Precision, WordResult
from isogloss.formats.files import FilePath, check_replaceable
from isogloss.formats.tables.write import write_rows

_RANK_EDGES = (0, 1000, 5000, 10_000, 20_000, 50_000, 100_000)


def breakdown(results: Sequence[WordResult]) -> dict[str, Precision]:
    """Score groups of words, leaving out the empty ones.

    The frequency bands divide the covered words, and so do the two groups by spelling.
    """
    covered = [each for each in results if each.covered]
    groups = {}
    for low, high in pairwise([*_RANK_EDGES, float("inf")]):
        name = f"rank {low + 1}-{high}" if low < _RANK_EDGES[-1] else f"rank over {low}"
        groups[name] = [each for each in covered if low <= (each.frequency_rank or 0) < high]
    groups |= {
        "identical spelling": [each for each in covered if each.identical],
        "different spelling": [each for each in covered if not each.identical],
        "unseen word": [r for r in results if r.frequency_rank is None and r.rank is not None],
        "no answer possible": [each for each in results if each.rank is None],
    }
    return {name: Precision.of(group) for name, group in groups.items() if group}


def check_destination(path: FilePath) -> None:
    """Only an earlier list of results may be replaced, and so never the test set."""
    check_replaceable(path, b"gold_rank", "a list of results")


def write_words(results: Sequence[WordResult], path: FilePath) -> None:
    header = ["word", "prediction", "gold", "gold_rank", "frequency_rank", "covered", "identical"]
    rows = [
        [
            *(each.word, each.prediction, " | ".join(each.gold), each.rank),
            None if each.frequency_rank is None else each.frequency_rank + 1,
            *(int(each.covered), int(each.identical)),
        ]
        for each in results
    ]
    write_rows([header, *rows], path)
