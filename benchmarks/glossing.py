"""Scores interlinear glosses and back-translations, through the commands that a user runs.

    python benchmarks/glossing.py DATA WORK interlinear [--test]
    python benchmarks/glossing.py DATA WORK testaments [--test]
    python benchmarks/glossing.py DATA WORK costs

`interlinear` uses DATA/morphology/igt, and scores the written files as the shared task does.
`testaments` learns from a Testament without Mark, and glosses Mark. Without --test it leaves out
Luke too, and glosses that. Spaces that are already in WORK are used again.
"""

import argparse
import json
import re
import subprocess
import sys
import tarfile
from collections import Counter
from math import nan
from pathlib import Path
from statistics import mean

from harness import command, header, row

from isogloss.evaluate.glossing import SURE, accuracies
from isogloss.formats.parallel.read import read_with_references
from isogloss.formats.sources import Source

LANGUAGES = "ddo", "git", "lez", "ntu", "nyb"
TESTAMENTS = {"swh": "swahili/swh", "wol": "wolof/wol", "amo": "usfm/amo", "en": "wolof/eng-web"}
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
NEGATION = re.compile(r"\b(?:not|no|never|nothing|neither|nor|none|cannot|without|neg)\b|n't")


def tier(path: Path, marker: str) -> list[str]:
    """Each record's line under a marker, or ""."""
    records = path.read_text("utf-8").strip().split("\n\n")
    return ["".join(re.findall(rf"(?m)^\\{marker} (.*)", each)).strip() for each in records]


def interlinear(data: Path, work: Path, part: str) -> None:
    header("Words / morphemes, %", *LANGUAGES, "Mean", "90% sure", "Of those right")
    for name, track, size in ("All", 2, None), ("No morpheme line", 1, None), ("First 100", 2, 100):
        scores, sure = [], []
        for code in LANGUAGES:
            files = data / "morphology" / "igt" / code / code
            space, out = work / f"{code}-{track}-{size}", work / f"{code}-{track}-{size}-{part}.sfm"
            if not space.exists():
                text = Path(f"{files}-train-track{track}-uncovered").read_text("utf-8")
                (own := work / "train.sfm").write_text(
                    "\n\n".join(text.split("\n\n")[:size]), "utf-8"
                )
                command("train", f"--interlinear={code}:en={own}", "--out", space)
            out.unlink(missing_ok=True)
            documents = f"--documents={files}-{part}-track1-covered"
            command("gloss", space, "--from", code, "--to", "en", documents, "--out", out)
            gold = tier(Path(f"{files}-{part}-track1-uncovered"), "g")
            scores.append(accuracies(gold, tier(out, "g")))
            sure.append(_sure(gold, tier(out, "auto")))
        cells = [*scores, tuple(map(mean, zip(*scores, strict=True)))]
        shares = (" ".join(f"{each:.0f}" for each in own) for own in zip(*sure, strict=True))
        row(name, *(f"{words:.1f} / {morphemes:.1f}" for words, morphemes in cells), *shares)


def _sure(gold: list[str], marks: list[str]) -> tuple[float, float]:
    """The share of the words, without punctuation, that are marked as sure, and of those right."""
    words, right = 0, []
    for line, own in zip(gold, marks, strict=True):
        for wanted, mark in zip(line.split(), own.split(), strict=False):
            gloss, sign, chance = mark.rpartition("?")
            words += bool(sign)
            if sign and chance and int(chance[:-1]) >= 100 * SURE:
                right.append(gloss == wanted)
    return 100 * len(right) / words, 100 * mean(right or [nan])


def unpack(data: Path, work: Path, code: str, left_out: list[str]) -> tuple[Path, Path]:
    """Return a folder of the other books, and the first book that is left out."""
    folder = work / "-".join([code, *left_out])
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(data / "field" / f"{TESTAMENTS[code]}.usfm.tar.xz") as archive:
        for file in filter(None, map(archive.extractfile, archive)):
            if found := re.search(rb"\\id (\w+)", text := file.read()):
                book = found[1].decode()
                place = (
                    work / f"{code}-{book}.usfm" if book in left_out else folder / f"{book}.usfm"
                )
                place.write_bytes(text)
    return folder, work / f"{code}-{left_out[0]}.usfm"


def verse_scores(pairs: list[tuple[str, str]]) -> tuple[float, float]:
    """The F1 of glosses against translations: of their bags of words, and of which are negated."""
    shared = total = both = either = 0
    for texts in pairs:
        plain = [each.lower().replace("’", "'") for each in texts]
        ours, theirs = (Counter(WORD.findall(each)) for each in plain)
        shared, total = shared + (ours & theirs).total(), total + (ours + theirs).total()
        negated = [bool(NEGATION.search(each)) for each in plain]
        both, either = both + all(negated), either + sum(negated)
    return 200 * shared / total, 200 * both / either


def _is_said(gloss: dict, translation: str) -> bool:
    """Whether the translation has the longest word of a gloss, which stands for its stem."""
    return max(gloss["gloss"].lower().split(), key=len) in WORD.findall(translation.lower())


def translations(book: Path, english: Path, code: str) -> dict[str, str]:
    rows = read_with_references(Source.of((book, english)), (code, "en"))
    return {verse: translation for text, translation, verse in rows if text and translation}


def testaments(data: Path, work: Path, left_out: list[str]) -> None:
    header(
        f"Back-translation of {left_out[0]}, F1", "Words", "Negation", "90% sure", "Of those right"
    )
    english, wanted = unpack(data, work, "en", left_out)
    for code in list(TESTAMENTS)[:-1]:
        folder, book = unpack(data, work, code, left_out)
        if not (space := Path(f"{folder}.space")).exists():
            command(
                "train", f"--parallel={code}={folder}", f"--parallel=en={english}", "--out", space
            )
        words = ["gloss", space, "--from", code, "--to", "en", "--documents", book, "--json"]
        printed = subprocess.check_output([sys.executable, "-m", "isogloss", "-q", *words])
        said = translations(book, wanted, code)
        verses = [
            each for each in map(json.loads, printed.splitlines()) if each["reference"] in said
        ]
        pairs = [
            (" ".join(each["gloss"] or "" for each in verse["glosses"]), said[verse["reference"]])
            for verse in verses
        ]
        glosses = [
            (each, said[verse["reference"]]) for verse in verses for each in verse["glosses"]
        ]
        sure = [_is_said(*each) for each in glosses if (each[0]["confidence"] or 0) >= SURE]
        row(code, *verse_scores(pairs), 100 * len(sure) / len(glosses), 100 * mean(sure or [nan]))


def costs(data: Path, work: Path) -> None:
    """Time whole processes. Run it on an idle machine."""
    header("Command", "Seconds", "Processor seconds", "MB")
    wolof, english = (data / "field" / f"{TESTAMENTS[code]}.usfm.tar.xz" for code in ("wol", "en"))
    tsez = data / "morphology" / "igt" / "ddo" / "ddo-train-track2-uncovered"
    gloss = "gloss", work / "wol", "--from=wol", "--to=en"
    runs = {
        "Train on the Wolof Testament": (
            *(
                "train",
                f"--parallel=wol={wolof}",
                f"--parallel=en={english}",
                "--out",
                work / "wol",
            ),
        ),
        "Train on Tsez": ("train", f"--interlinear=ddo:en={tsez}", "--out", work / "ddo"),
        "Gloss Mark": (*gloss, "--documents", unpack(data, work, "wol", ["MRK"])[1]),
        "Gloss the Testament": (*gloss, "--documents", wolof),
    }
    for name, words in runs.items():
        cost = command(*words, *(["--out", work / "wol.flextext"] * (words[0] == "gloss")))
        row(name, cost.seconds, cost.processor_seconds, cost.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", choices=["interlinear", "testaments", "costs"])
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    if given.part == "interlinear":
        interlinear(given.data, given.work, "test" if given.test else "dev")
    elif given.part == "testaments":
        testaments(given.data, given.work, ["MRK"] if given.test else ["LUK", "MRK"])
    else:
        costs(given.data, given.work)


if __name__ == "__main__":
    main()
