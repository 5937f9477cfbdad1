"""Reads real files of every field format, and compares the counts with those of their makers.

python benchmarks/field_samples.py DATA
"""

import argparse
import logging
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.field import lift, sfm
from isogloss.formats.field.projects import find_project
from isogloss.formats.field.read import read_verses
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source

Count = tuple[str, str, int, int | None]  # The file, what is counted, found, and expected.

LIFT = [
    ("lift/Sena.zip", "seh:en", 1462, None),
    ("lift/Resembli.zip", "ags:en", 255, None),
    ("lift/Natqgu.lift.xz#qaa-x-stc-natqgu:en", "ntu:en", 11_974, 1784),
    ("lift/Lotud.lift.xz", "dtr:en", 5400, 0),
    ("lift/Gusillaay.lift.xz", "gsl:fr", 8046, 0),
    ("lift/biatah.lift.xz", "bth:en", 2699 - 6, 0),  # Six are deleted.
    ("interlinear/apalai.lift", "apy:en", 136, None),
]
SFM = [("sfm/daakaka.sfm", "bpa:en", 2167, None), ("sfm/rotokas.dic", "roo:en", 889, 1533)]
SCRIPTURE = [
    ("wolof/Wolof-NT.xml.xz", 7920),
    ("wolof/wol.usfm.tar.xz", 7920),
    ("wolof/wol.vref.txt.xz", 7920 - 2),  # The layout has no line for two verses.
    ("wolof/eng-web.usfm.tar.xz", 7953),
    ("usfm/amo.usfm.tar.xz", None),
    ("usfm/47-MRKfraLSG.usfm", None),
    ("usfm/WEB-PT", None),
    ("usfm/41MATTes.SFM", None),
]
PARALLEL = [
    ("lift/Sena.zip#seh:en,pt", "seh:en", None, 172),  # Into English or Portuguese.
    ("sfm/rotokas.dic#ex:xe", "roo:en", None, None),
    ("parallel/test-match-stat-en-ca.tmx", "en:ca", 259, None),
    ("parallel/project_save.tmx", "en:fr", None, None),
    ("parallel/test-level2.tmx", "en:be", None, None),
    ("parallel/test-multiple-tuv.tmx", "en:fr", None, None),
    ("parallel/wesay.th.po", "en:th", 188, 182),
    ("interlinear/apalai.flextext", "apy:en", 61, 61),
    ("interlinear/turkish.eaf#P-Spch:P-Trans", "tr:en", 9, 9),
    ("interlinear/ETR009_Tiny.eaf#Transcription:Phrase Free Translation", "etr:en", None, None),
]


def translated(source: object, pair: str) -> int:
    return sum(map(all, read_parallel(Source.of(source), tuple(pair.split(":")))))


def lexicons(data: Path) -> Iterator[Count]:
    for name, pair, entries, examples in LIFT:
        (file,) = find_project(Source.of(data / name)).files
        yield name, "entries", sum(1 for _ in lift.read_entries(file)), entries
        yield name, "pairs", len(read_dictionary(data / name, tuple(pair.split(":")))), None
        if examples != 0:
            yield name, "translated examples", translated(data / name, pair), examples
    for name, pair, entries, examples in SFM:
        markers = [marker for marker, _ in sfm.read_fields(Source.of(data / name))]
        yield name, "entries", markers.count("lx"), entries
        yield name, "pairs", len(read_dictionary(data / name, tuple(pair.split(":")))), None
        if examples:
            yield name, "examples", markers.count("ex"), examples
    name = "wolof/wo-en.gatitos.tsv"
    yield name, "rows", translated(data / name, "wo:en"), 4034
    yield name, "pairs", len(read_dictionary(data / name, ("wo", "en"))), None


def scripture(data: Path) -> Iterator[Count]:
    for name, verses in SCRIPTURE:
        lines = "".join(read_corpus(Source.of(data / name))).split("\n")
        yield name, "verses", sum(map(bool, lines)), verses
    english = data / "wolof/eng-web.usfm.tar.xz"
    books = {verse.book for verse in read_verses(find_project(Source.of(english)))}
    yield "wolof/eng-web.usfm.tar.xz", "books", len(books), 27
    # Three more pair than the makers counted: ROM 16:25-27 is the English 14:24-26.
    for name, expected in zip((name for name, _ in SCRIPTURE), (7918, 7918, None), strict=False):
        pairs = list(read_parallel(Source.of((data / name, english)), ("wol", "en")))
        yield name, "verses paired with English", sum(map(all, pairs)), expected
        if expected:
            yield name, "English only", sum(not wolof for wolof, _ in pairs), 35
            yield name, "Wolof only", sum(not other for _, other in pairs), 2


def parallel(data: Path) -> Iterator[Count]:
    for name, pair, units, complete in PARALLEL:
        if units:  # With those that hold only placeholders.
            project = find_project(Source.of(data / name))
            yield name, "units", len(project.kind.sentences(project.files[0]).rows), units
        yield name, "translated", translated(data / name, pair), complete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds field/")
    data = parser.parse_args().data / "field"
    logging.basicConfig()
    print("| File | Counted | Found | Expected | CPU seconds |\n|---|---|---|---|---|")
    wrong, start = 0, time.process_time()
    for part in (lexicons, scripture, parallel):
        for name, what, found, expected in part(data):
            wrong += expected not in (None, found)
            seconds, start = time.process_time() - start, time.process_time()
            shown = "" if expected is None else f"{expected:,}"
            print(f"| {name} | {what} | {found:,} | {shown} | {seconds:.1f} |", flush=True)
    sys.exit(f"{wrong} counts differ" if wrong else 0)


if __name__ == "__main__":
    main()
