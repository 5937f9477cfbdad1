"""Measures how often `gloss` and `tag label` take a text or a line for another language.

python benchmarks/foreign.py DATA SPACES     (SPACES has a folder for each small language)
"""

import argparse
import logging
from pathlib import Path

import numpy as np
from harness import SMALL_LANGUAGES, header, read_lines, row

import isogloss
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.sources import Source
from isogloss.space.language import Language
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.tag.text import splitter
from isogloss.text.corpus import encode_corpus
from isogloss.text.tokenizer import Tokenizer


def column(path: Path, at: int = 0) -> list[str]:
    return [line.split("\t")[at] for line in read_lines(path)]


def annotated(path: Path) -> list[str]:
    sentences = "\n".join(read_lines(path)).split("\n\n")
    return [" ".join(line.split()[0] for line in each.split("\n") if line) for each in sentences]


def testament(path: Path) -> list[str]:
    return "".join(read_corpus(Source.of(path))).splitlines()


def of_text(lines: list[str]) -> Language:
    """The guard needs no vectors."""
    corpus = encode_corpus(["\n".join([*lines, ""])], Tokenizer())
    rows = corpus.vocabulary(1)
    vectors = np.zeros((len(rows), 1), np.float32)
    return Language(corpus.spell(rows), vectors, counts=corpus.counts[rows])


def report(name: str, space: isogloss.Space, code: str, lines: list[str]) -> None:
    guard = LanguageGuard(space, code)
    sentences = list(map(splitter(space[code].tokenizer), lines[:1000]))

    def refused(size: int) -> float:
        starts, count = range(0, len(sentences), size)[:200], 0
        for start in starts:
            guard._has_begun = False
            try:
                guard.foreign_lines(sentences[start : start + size], name)
            except isogloss.InputError:
                count += 1
        return 100 * count / len(starts)

    refusals = [refused(size) for size in (1, 10, 1000)]
    guard._has_begun = True
    row(name, len(sentences), *refusals, 100 * float(guard.foreign_lines(sentences, name).mean()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("spaces", type=Path)
    options = parser.parse_args()
    logging.getLogger("isogloss").setLevel(logging.ERROR)
    lowres, field = options.data / "lowres", options.data / "field"
    texts = {code: column(lowres / code / "sentences.test.tsv") for code in SMALL_LANGUAGES}
    texts["en"] = column(lowres / "lug" / "sentences.test.tsv", 1)
    texts["swh"] = testament(field / "swahili" / "swh.usfm.tar.xz")
    texts["fr"] = testament(field / "usfm" / "47-MRKfraLSG.usfm")
    header("Text", "Lines", "% refused: a line", "ten lines", "all", "% of lines unanswered")
    for code in SMALL_LANGUAGES:
        space = isogloss.load(options.spaces / code)
        own = {"words": column(lowres / code / "words.test.tsv")}
        if (news := lowres / code / "ner.test.txt").exists():
            own["news"] = annotated(news)
        for name, lines in (own | texts).items():
            report(f"{name} as {code}", space, code, lines)
        few = of_text(read_lines(lowres / code / f"parallel.{code}.txt.xz")[:400])
        small = isogloss.Space({code: few, "en": of_text(texts["en"])})
        report(f"{code} as {code}, known from 400 lines", small, code, texts[code])
    scripture = of_text(testament(field / "wolof" / "wol.usfm.tar.xz"))
    small = isogloss.Space({"wol": scripture, "en": of_text(texts["en"])})
    report("wol as wol, known from a Testament", small, "wol", texts["wol"])


if __name__ == "__main__":
    main()
