"""What the sentence vectors of any method's space learn from."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from isogloss.core.numerics import evenly
from isogloss.inputs.linked import LinkedText
from isogloss.sentences import seen
from isogloss.sentences.fit import Examples, fit_sentences
from isogloss.space.models import Models
from isogloss.space.space import Space
from isogloss.text.lexicon import lexicon_between

_MOST_LINES, _MOST_WORDS, _MOST_ENTRIES = 12_000, 250_000, 6000  # For each language.
_LONGEST = 250  # Words in a line.


def with_sentences(
    space: Space, bitexts: Sequence[LinkedText], pretrained: Collection[str]
) -> Models:
    """Return the space's models, with those for sentences."""
    hub = _hub(space, bitexts, pretrained)
    found = {code: _examples(space, bitexts, code, hub) for code in space.languages if code != hub}
    fitted = fit_sentences(space.languages, hub, found)
    return replace(space.models, sentences=fitted, seen_lines=_line_hashes(bitexts))


def _line_hashes(bitexts: Sequence[LinkedText]) -> dict[str, np.ndarray]:
    hashes: dict[str, np.ndarray] = {}
    for bitext in bitexts:
        for code, side in zip(bitext.pair, bitext.sides, strict=True):
            new = seen.line_hashes(side.words, side.tokens, side.starts)
            hashes[code] = np.union1d(hashes.get(code, new), new)
    return hashes


def _hub(space: Space, bitexts: Sequence[LinkedText], pretrained: Collection[str]) -> str:
    """Of the languages that others are translated into, the one with the best vectors."""
    lines = Counter(code for bitext in bitexts for code in bitext.pair)
    uses = lines or Counter(code for pair in space.lexicons for code in pair)

    def merit(code: str) -> tuple[bool, int, int]:
        tokens = space.metadata.get("tokens", {}).get(code, 0)
        return code in uses and code in pretrained, uses[code], tokens

    return max(reversed(space.languages), key=merit)


def _examples(space: Space, bitexts: Sequence[LinkedText], code: str, hub: str) -> Examples:
    pairs = next((_lines(each, hub) for each in bitexts if {*each.pair} == {code, hub}), [])
    lines, entries = len(pairs), lexicon_between(space.lexicons, code, hub).entries
    chosen = evenly(len(entries.sources), _MOST_ENTRIES)
    pairs += [(entries.sources[at], entries.targets[at]) for at in chosen]
    return Examples([own for own, _ in pairs], [other for _, other in pairs], lines)


def _lines(bitext: LinkedText, hub: str) -> list[tuple[str, ...]]:
    order = 1 if bitext.pair[1] == hub else -1
    lengths = bitext.lengths[:, : len(bitext.lines)]
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= _LONGEST))
    share = min(_MOST_WORDS / max(lengths[:, usable].sum(axis=1).max(), 1), 1)
    count = min(int(share * len(usable)), _MOST_LINES)
    return [bitext.lines[at][::order] for at in usable[evenly(len(usable), count)]]
