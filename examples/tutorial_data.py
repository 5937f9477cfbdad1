"""Turn the tutorial's unpacked Debian packages into the files that a project would have.

Usage: python tutorial_data.py UNPACKED OUT
"""

import re
import sys
from functools import cache
from pathlib import Path

from pysword.modules import SwordModules
from textblob.en import tag

BIBLES = {"es": "spaRV1909eb", "en": "engWEB2015eb"}
USFM_BOOKS = """MAT MRK LUK JHN ACT ROM 1CO 2CO GAL EPH PHP COL 1TH 2TH 1TI 2TI TIT PHM HEB JAS
    1PE 2PE 1JN 2JN 3JN JUD REV""".split()  # noqa: SIM905
GENRES = {
    "law": ["Lev", "Deut"],
    "history": ["1Sam", "2Sam", "1Kgs", "2Kgs"],
    "psalm": ["Ps"],
    "prophecy": ["Isa", "Jer"],
}
VERSES_IN_A_PASSAGE, PASSAGES_OF_A_GENRE, TAGGED_VERSES = 5, 100, 3000
PENN_TAGS = {
    "ADJ": "JJ JJR JJS",
    "ADP": "IN TO RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT PRP$ WP$",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PRON": "EX PRP WDT WP",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
UNIVERSAL = {penn: name for name, tags in PENN_TAGS.items() for penn in tags.split()}


def chapters(bible, name: str) -> list[list[str]]:
    count = bible.get_structure().find_book(name)[1].num_chapters
    return [
        [plain(verse) for verse in bible.get_iter(name, number, clean=False)]
        for number in range(1, count + 1)
    ]


def plain(osis: str) -> str:
    """A verse without its markup, its notes, and what follows the end of its chapter."""
    text = re.sub(r"<(note|title)\b.*?</\1>", " ", osis.partition("<chapter eID")[0])
    text = re.sub(r"</?transChange[^>]*>", " ", text)  # The Spanish has no spaces around these.
    return re.sub(r" (?=[,.;:?!])", "", " ".join(re.sub(r"<[^>]*>", "", text).split()))


def usfm(code: str, book: list[list[str]]) -> list[str]:
    lines = [f"\\id {code}"]
    for number, verses in enumerate(book, 1):
        lines += [f"\\c {number}", "\\p", *(f"\\v {n} {v}" for n, v in enumerate(verses, 1) if v)]
    return lines


def passages(bible, first_chapter: int) -> list[str]:
    """Rows of a genre and a few verses, from every second chapter of the Old Testament's books."""
    rows = ["label\ttext"]
    for genre, names in GENRES.items():
        found = [
            " ".join(verses[at : at + VERSES_IN_A_PASSAGE])
            for name in names
            for verses in chapters(bible, name)[first_chapter - 1 :: 2]
            for at in range(0, len(verses) - VERSES_IN_A_PASSAGE + 1, VERSES_IN_A_PASSAGE)
        ]
        spread = (n * len(found) // PASSAGES_OF_A_GENRE for n in range(PASSAGES_OF_A_GENRE))
        rows += [f"{genre}\t{found[at]}" for at in spread]
    return rows


def tagged(verses: list[str]) -> list[str]:
    """A token and its part of speech on each line, as TextBlob's English tagger guesses it."""
    lines = []
    for verse in [each for each in verses if each and "’" not in each][:TAGGED_VERSES]:
        for token, penn in tag(" ".join(re.findall(r"\w+|\S", verse)), tokenize=False):
            lines.append(f"{token}\t{UNIVERSAL.get(penn, 'X') if token.isalnum() else 'PUNCT'}")
        lines.append("")
    return lines


def write(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def main(unpacked: Path, out: Path) -> None:
    modules = SwordModules(str(unpacked / "usr/share/sword"))
    modules.parse_modules()
    for language, name in BIBLES.items():
        bible = modules.get_bible_from_module(name)
        # pysword would unpack a whole book again for each of its verses.
        bible._decompressed_text = cache(bible._decompressed_text)
        books = [chapters(bible, each.name) for each in bible.get_structure().get_books()["nt"]]
        for code, book in zip(USFM_BOOKS, books, strict=True):
            write(out / language / f"{code}.usfm", usfm(code, book))
        write(out / f"genres.{language}.tsv", passages(bible, 1 if language == "en" else 2))
        if language == "en":
            verses = [verse for book in books for chapter in book for verse in chapter]
            write(out / "tagged.en.tsv", tagged(verses[::2]))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
