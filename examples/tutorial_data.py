"""Turn the tutorial's unpacked Debian packages into two corpora, a dictionary and a test set.

Usage: python tutorial_data.py UNPACKED OUT
"""

import html
import random
import re
import sys
from collections import Counter
from pathlib import Path

import isogloss

TEST_WORDS = 200
PARAGRAPH = re.compile(r'<(p|h\d) id="(?:par|hd)_[^>]*>(.*?)</\1>', re.DOTALL)


def paragraphs(folder: Path) -> list[str]:
    """The distinct paragraphs of LibreOffice's help pages, without their markup."""
    found = (
        " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
        for page in sorted(folder.rglob("*.html"))
        for _, body in PARAGRAPH.findall(page.read_text("utf-8"))
    )
    return list(dict.fromkeys(filter(None, found)))


def common_words(lines: list[str]) -> set[str]:
    counts = Counter(re.findall(r"\w+", " ".join(lines).lower()))
    return {word for word, count in counts.items() if count >= 5}


def write(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    print(f"{path}: {len(lines):,} lines")


def main(unpacked: Path, out: Path) -> None:
    pages, dictionaries = unpacked / "usr/share/libreoffice/help", unpacked / "usr/share/dictd"
    english = paragraphs(pages / "en-US")
    untranslated = set(english)
    spanish = [line for line in paragraphs(pages / "es") if line not in untranslated]

    forward = isogloss.read_dictionary(dictionaries / "freedict-spa-eng.index", ("es", "en"))
    backward = isogloss.read_dictionary(dictionaries / "freedict-eng-spa.index", ("en", "es"))
    pairs = sorted({(es.lower(), en.lower()) for es, en in forward + [p[::-1] for p in backward]})

    # A test word must occur in the text, and so must one of its translations.
    known_es, known_en = common_words(spanish), common_words(english)
    testable = sorted({es for es, en in pairs if es in known_es and en in known_en})
    test_words = set(random.Random(1).sample(testable, TEST_WORDS))

    write(out / "es.txt", spanish)
    write(out / "en.txt", english)
    write(out / "es-en.tsv", [f"{es}\t{en}" for es, en in pairs])
    write(out / "test.tsv", [f"{es}\t{en}" for es, en in pairs if es in test_words])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
