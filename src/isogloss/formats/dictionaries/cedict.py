"""CC-CEDICT's layout, and that of EDICT before it: ``學校 学校 [xue2 xiao4] /school/``."""

import logging
import re

from isogloss.formats.dictionaries import entries
from isogloss.formats.languages import are_related
from isogloss.formats.sources import Source

logger = logging.getLogger(__name__)

# A Japanese word in kana has no reading, and a Cantonese one has a second in braces.
_ENTRY = re.compile(r"(\S+(?: [^\s\[/]+)?) (\[[^/]*\] )?(?:\{[^{}/]*\} )?/(.+)/(?:\s*#.*)?")
# Measure words, variants and other cross-references all cite a word in its own script.
_NO_TRANSLATION = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]|\bpr\. *$|^EntL\d")


def read_pairs(file: Source, languages: tuple[str, str]) -> list[entries.Pair] | None:
    sample = [entry for entry in map(_ENTRY.fullmatch, file.opening) if entry]
    if len(sample) * 2 <= len(file.opening) or not any(entry[2] for entry in sample):
        return None
    pairs: list[entries.Pair] = []
    faulty: list[int] = []
    for number, line in enumerate(map(str.strip, file.text.split("\n")), 1):
        if not line or line[0] == "#":
            continue
        if not (entry := _ENTRY.fullmatch(line)):
            faulty.append(number)
            continue
        spellings = entries.drop_remarks(entry[1]).replace(" ", ";")
        for sense in entries.drop_remarks(entry[3]).split("/"):
            if sense.strip() and not _NO_TRANSLATION.search(sense):
                pairs += entries.pair_up(spellings, sense.strip(), f"{file.name}, line {number}")
    if faulty:
        logger.warning(
            "%s: skipped %d lines that are no entries (the first is line %d)",
            *(file.name, len(faulty), faulty[0]),
        )
    heads = [are_related(code, "zh") or are_related(code, "ja") for code in languages]
    return [(right, left) for left, right in pairs] if heads == [False, True] else pairs
