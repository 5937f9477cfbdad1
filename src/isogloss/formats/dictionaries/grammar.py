"""The grammar in a table: hyphens on its headwords, and columns of parts of speech or forms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from isogloss.formats.dictionaries.entries import Pair, alternatives
from isogloss.formats.field import glosses
from isogloss.formats.languages import same_language
from isogloss.formats.tables import headers
from isogloss.formats.tables.columns import column
from isogloss.formats.tables.read import Row
from isogloss.text.grammar import Listed

_CATEGORY = re.compile(
    r"p\.?o?\.?s\.?|part[ _]of[ _]speech|word[ _]?class|(?:grammatical |lexical )?category|"
    r"grammatical[ _]info\.?|wortart|cat[ée]gor[ií][ea](?: gram\w+)?|classe gram\w+|kelas kata"
)
_FORMS = re.compile(r"pl\.?|plur(?:al|iel)\b.*|singular|forms|allomorphs?|variants?")
_COUNT = re.compile(r" \(?[\d,]+\)?(?=,|$)")


@dataclass(frozen=True)
class Layout:
    """The columns of a table that has grammar."""

    headword: int
    gloss: int
    category: int | None
    forms: list[int]
    glossed_in: str

    @classmethod
    def find(
        cls, sample: list[Row], header: headers.Header, words: list[int], languages: tuple[str, str]
    ) -> "Layout | None":
        titles = headers.titles(header.cells) if header.roles else []
        width = max((len(row.cells) for row in sample), default=0)
        others = [at for at in range(width) if at not in words[:2]]
        named = (at for at in others if at < len(titles) and _CATEGORY.fullmatch(titles[at]))
        shown = (at for at in others if _are_parts_of_speech(column(sample[:200], at)))
        category = next(named, next(shown, None))
        forms = [at for at in others if at < len(titles) and _FORMS.fullmatch(titles[at])]
        if category is None and not forms:
            return None
        # The headwords stand to the left of their glosses, and English is for glosses.
        is_english = [same_language(code, "en") for code in languages]
        side = int(is_english[0] if any(is_english) else words[1] < words[0])
        return cls(words[side], words[1 - side], category, forms, languages[1 - side])

    def read(self, rows: Iterable[Row]) -> list[Listed]:
        entries: dict[tuple[str, str], tuple[list[str], list[str]]] = {}
        for _, row in rows:
            cells = dict(enumerate(row))
            category = "" if self.category is None else cells.get(self.category, "")
            listed = glosses.listed_forms([_COUNT.sub("", cells.get(i, "")) for i in self.forms])
            for word in filter(None, alternatives(cells.get(self.headword, ""))):
                forms, senses = entries.setdefault((word, category.strip("()[]{}<>")), ([word], []))
                forms += listed
                senses.append(cells.get(self.gloss, ""))
        return [
            each
            for (_, category), (forms, senses) in entries.items()
            for each in glosses.listed(forms, senses, category, "", self.glossed_in)
        ]


def of_pairs(pairs: list[Pair], languages: tuple[str, str]) -> list[Listed]:
    """The bound forms among plain pairs."""
    senses: dict[tuple[str, str], list[str]] = {}
    for side in (0, 1):
        for pair in [each for each in pairs if "-" in each[side] or "=" in each[side]]:
            if pair[side] != pair[side].strip("-="):
                senses.setdefault((pair[side], languages[1 - side]), []).append(pair[1 - side])
    return [
        each
        for (word, glossed_in), texts in senses.items()
        for each in glosses.listed([word], texts, "", "", glossed_in)
    ]


def _are_parts_of_speech(cells: list[str]) -> bool:
    return sum(map(headers.is_part_of_speech, cells)) > 0.6 * len(cells)
