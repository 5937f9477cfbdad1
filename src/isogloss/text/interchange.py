"""Finds letters that look different and yet are written for each other, as ሠ and ሰ in Amharic."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations, islice

_MOST_HEADWORDS = 30_000
_MOST_SYNONYMS = 10
_FEWEST_WORDS, _MOST_WORDS = 10, 40
# For letters that only inflection or loans exchange, the share is at most a half, and mostly tiny.
_LEAST_SHARE = 0.55
_SLIPS = 0.02  # A spelling with less than this share of the uses is a typing error.


def interchanged(
    counts: Mapping[str, int], meanings: Mapping[str, Collection[str]], rates: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    """Both must show it: the dictionary translates the two spellings alike, and the text has both.

    ``counts`` has the commonest word first, and ``rates`` say how common each letter is.
    """
    for pair, alike in _in_synonyms(meanings).items():
        if alike < 2:
            continue
        rare, common = sorted(pair, key=rates.__getitem__)
        # Late in a word, the letters may differ by a suffix, as in ቤቱን "the house" and ቤትን.
        having = (w for w in counts if rare in w and rare in w[: len(w) // 2] and len(w) > 2)
        words = list(islice(having, _MOST_WORDS))
        both = sum(counts.get(w.replace(rare, common), 0) >= _SLIPS * counts[w] for w in words)
        if len(words) < _FEWEST_WORDS or both < _LEAST_SHARE * len(words):
            continue
        twins = ((word, word.replace(rare, common)) for word in meanings if rare in word[:-1])
        unlike = sum(
            len(word) > 2 and {*meanings[word]}.isdisjoint(meanings[twin])
            for word, twin in twins
            if twin in meanings
        )
        if alike >= max(unlike, 3 if unlike else 2):
            yield rare, common


def _in_synonyms(meanings: Mapping[str, Collection[str]]) -> Counter[tuple[str, ...]]:
    """Count the letters by which alone two headwords with a shared translation differ.

    A word's last letter is left out, since that is where inflection shows.
    """
    synonyms: dict[tuple[str, int, str], list[str]] = {}
    for word, senses in islice(meanings.items(), _MOST_HEADWORDS):
        for sense in set(senses) if len(word) > 2 else ():
            synonyms.setdefault((sense, len(word), word[-1]), []).append(word)
    groups = (group[:_MOST_SYNONYMS] for group in synonyms.values() if len(group) > 1)
    found = Counter[tuple[str, ...]]()
    for words in sorted({pair for group in groups for pair in combinations(group, 2)}):
        differing = [letters for letters in zip(*words, strict=True) if letters[0] != letters[1]]
        if len(differing) == 1 and not any(
            each in " -'_" or each.isdigit() for each in differing[0]
        ):
            found[tuple(sorted(differing[0]))] += 1
    return found
