"""How often a gloss is a word of the sentence's real translation.

    python benchmarks/gloss.py DATA SPACES [--test]

DATA/lowres/CODE holds topics.dev.tsv and topics.test.tsv, and SPACES/CODE a space of that
language and English. The peer is the first answer of `translate`, word by word.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from harness import header, row

import isogloss
from isogloss.tasks.gloss.record import Gloss

GROUPS = "All words", "Listed with several senses", "Not listed", "Tied to a headword"


def sentences(data: Path, code: str, test: bool) -> list[list[str]]:
    def table(folder: str, name: str) -> list[list[str]]:
        text = (data / "lowres" / folder / name).read_text("utf-8")
        return [line.split("\t") for line in text.splitlines()]

    name = "topics.test.tsv" if test else "topics.dev.tsv"
    sides = table(code, name), table("en", name)
    return [[own[1], english[1]] for own, english in zip(*sides, strict=True)]


def main_word(gloss: Gloss) -> str:
    """A guess has small words around its stem's, which is taken to be the longest."""
    if not (gloss.gloss and gloss.basis in ("form", "guess")):
        return gloss.gloss or ""
    [stem] = (each.gloss for each in gloss.morphemes if each.kind == "stem")
    return max(stem.split(), key=len)


def score(space: isogloss.Space, code: str, pairs: list[list[str]]) -> dict[str, list[tuple]]:
    """Return for each group of words whether the peer and the gloss were found."""
    tokenize, groups = space["en"].tokenizer, defaultdict(list)
    glossed = isogloss.gloss(space, [own for own, _ in pairs], code, "en")
    words = list({each.text for glosses in glossed for each in glosses})
    first = dict(zip(words, space.translate_all(words, code, "en", 1), strict=True))
    for glosses, (_, english) in zip(glossed, pairs, strict=True):
        reference = set(tokenize(english))
        for each in (each for each in glosses if any(map(str.isalpha, each.text))):
            answers = "".join(found.word for found in first[each.text]), main_word(each)
            hits = tuple(bool(text) and reference.issuperset(tokenize(text)) for text in answers)
            listed = each.basis == "dictionary"
            belongs = True, listed and each.alternatives, not listed, each.headword
            for group in (group for group, yes in zip(GROUPS, belongs, strict=True) if yes):
                groups[group].append(hits)
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("spaces", type=Path)
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()
    header("`translate` → `gloss`, % (words)", *GROUPS)
    for folder in sorted(path.parent for path in given.spaces.glob("*/space.json")):
        if not (given.data / "lowres" / folder.name).is_dir():
            continue
        pairs = sentences(given.data, folder.name, given.test)
        groups = score(isogloss.load(folder), folder.name, pairs)
        cells = []
        for hits in (groups[group] for group in GROUPS):
            peer, own = (100 * sum(hit[side] for hit in hits) / (len(hits) or 1) for side in (0, 1))
            cells.append(f"{peer:.1f} → {own:.1f} ({len(hits):,})")
        row(folder.name, *cells)


if __name__ == "__main__":
    main()
