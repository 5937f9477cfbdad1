"""The likeliest ways to spell a word with known morphs, and at most one unknown stem."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import log
from operator import itemgetter

from isogloss.glossing.cutting import LONGEST_WORD
from isogloss.glossing.inventory import (
    BOUNDARY,
    EDGE,
    SHORTEST_NEAR,
    STEM,
    Inventory,
    Unit,
    shortened,
)

Path = tuple[float, tuple[Unit, ...]]
"""A log chance, and the units that spell a word or its beginning."""

_Edge = tuple[int, Unit, float]  # Its end, its unit, and a log chance for its change of spelling.

_BEAM, _MARGIN = 12, 11.0
_PARSES = 12
_WITH_UNKNOWN = 4  # Of those.
_HOMOPHONES = 10
_LONGEST_PIECE = 16
_CHANGED_EDGE, _CHANGED_INSIDE = log(0.01), log(0.002)
_MOST_CACHED = 200_000


class Parser:
    """It keeps the chances that it has worked out, so make a new one when the inventory changes."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._slots: dict[tuple[str, Unit, str], float] = {}
        self._spellings: dict[tuple[str, str, Unit], float] = {}

    def parses(self, word: str, forms: Sequence[str] = ()) -> list[Path]:
        """Return the best first. With ``forms``, a person has cut the word, and the cut stands."""
        if len(self._slots) + len(self._spellings) > _MOST_CACHED:
            self._slots, self._spellings = {}, {}
        if len(word) > LONGEST_WORD:
            return []
        edges = self._given_edges(forms) if forms else self._edges(word)
        # Paths with an unknown stem have a beam of their own, as they pay for its letters early.
        beams: list[tuple[list[Path], list[Path]]] = [([], []) for _ in range(len(edges) + 1)]
        beams[0][0].append((0.0, ()))
        for at, (own, beam) in enumerate(zip(edges, beams, strict=False)):
            for has_unknown, paths in enumerate(beam):
                for score, units in self._kept(paths, has_unknown, bool(forms)):
                    is_open = forms or not (has_unknown or any(u.slot == STEM for u in units))
                    letter = "" if forms else word[at - 1 : at]
                    for end, unit, change in own:
                        if is_open or unit.gloss:
                            step = score + change + self._step(units, letter, unit)
                            beams[end][has_unknown or not unit.gloss].append((step, (*units, unit)))
        known, unknown = (self._finished(self._kept(paths, 0, bool(forms))) for paths in beams[-1])
        unknown = unknown[:_WITH_UNKNOWN]
        return sorted(known[: _PARSES - len(unknown)] + unknown, key=itemgetter(0), reverse=True)

    def score(self, units: Sequence[Unit]) -> float:
        total, letter = 0.0, ""
        for at, unit in enumerate((*units, BOUNDARY)):
            total += self._step(tuple(units[:at]), letter, unit)
            letter = unit.piece[-1:] or letter
        return total

    def _kept(self, paths: list[Path], has_unknown: int, is_cut: bool) -> list[Path]:
        """The best paths, also with the morphs after them that take no letters."""
        paths = nlargest(_BEAM, paths, key=itemgetter(0))
        for score, units in () if is_cut else paths:
            if [each.piece for each in units[-2:]] == ["", ""] or score < paths[0][0] - _MARGIN:
                continue
            letter = "".join(each.piece for each in units)[-1:]
            for unit in self._inventory.silent[units[-1].slot if units else EDGE]:
                if (step := score + self._step(units, letter, unit)) > paths[0][0] - _MARGIN:
                    paths.append((step, (*units, unit)))
        best = nlargest(_BEAM // (1 + has_unknown), paths, key=itemgetter(0))
        return [each for each in best if each[0] > best[0][0] - _MARGIN]

    def _finished(self, paths: list[Path]) -> list[Path]:
        """One path for each line of glosses."""
        ended = [(score + self._step(units, "", BOUNDARY), units) for score, units in paths]
        best: dict[tuple[str, ...], Path] = {}
        for path in sorted(ended, key=itemgetter(0), reverse=True):
            best.setdefault(tuple(each.gloss for each in path[1]), path)
        return list(best.values())

    def _step(self, units: tuple[Unit, ...], letter: str, unit: Unit) -> float:
        before = units[-1] if units else BOUNDARY
        order = units[-2].slot if len(units) > 1 else EDGE, before, unit.slot
        if (slot := self._slots.get(order)) is None:
            slot = self._slots[order] = log(self._inventory.slot_chance(*order))
        if unit is BOUNDARY:
            return slot
        place = before.slot if unit.gloss else "", letter, unit
        if (spelling := self._spellings.get(place)) is None:
            spelling = self._spellings[place] = log(self._inventory.spelling_chance(*place) + 1e-99)
        return slot + spelling

    def _given_edges(self, forms: Sequence[str]) -> list[list[_Edge]]:
        return [
            [
                *((end, unit, 0.0) for unit in _commonest(self._inventory.by_form[form])),
                (end, Unit(form, "", STEM, form), 0.0),
            ]
            for end, form in enumerate(forms, 1)
        ]

    def _edges(self, word: str) -> list[list[_Edge]]:
        """By their starts. Only those are kept after which known morphs can finish the word."""
        edges: list[list[_Edge]] = [[] for _ in word]
        finishes = [len(word)]
        for start in reversed(range(len(word))):
            own = edges[start]
            for end in range(start + 1, min(start + _LONGEST_PIECE, len(word)) + 1):
                piece = word[start:end]
                found = _commonest(self._inventory.units[piece])
                # An affix may also stand before an unknown stem.
                own += [(end, u, 0.0) for u in found if end in finishes or u.slot != STEM]
                if end in finishes and len(piece) >= SHORTEST_NEAR:
                    own += [(end, *each) for each in self._near(piece, {u.gloss for u in found})]
            can_finish = any(end in finishes for end, _, _ in own)
            for end in finishes:
                if end - start > 1 or not start:
                    own.append((end, Unit(word[start:end], "", STEM, word[start:end]), 0.0))
            finishes += [start] * can_finish
        return edges

    def _near(self, piece: str, found: set[str]) -> Iterator[tuple[Unit, float]]:
        """Stems with one letter changed, as happens most at the joints."""
        for key in shortened(piece):
            for unit in self._inventory.near[key]:
                if unit.gloss not in found:
                    found.add(unit.gloss)
                    size = max(len(piece), len(unit.piece)) - 1
                    at_edge = piece[:size] == unit.piece[:size] or (
                        piece[-size:] == unit.piece[-size:]
                    )
                    yield unit._replace(piece=piece), _CHANGED_EDGE if at_edge else _CHANGED_INSIDE


def _commonest(counts: dict[Unit, float]) -> list[Unit]:
    if len(counts) <= _HOMOPHONES:
        return list(counts)
    return nlargest(_HOMOPHONES, counts, key=counts.__getitem__)
