"""CC-CEDICT's layout, and that of EDICT before it: ``學校 学校 [xue2 xiao4] /school/``."""

import re

from isogloss.formats.dictionaries import entries
from isogloss.formats.languages import are_related
from isogloss.formats.sources import Source

# A Japanese word in kana has no reading, and a Cantonese one has a second in braces.
_ENTRY = re.compile(r"(\S+(?: [^\s\[/]+)?) (\[[^/]*\] )?(?:\{[^{}/]*\} )?/(.+)/(?:\s*#.*)?")
# Measure words, variants and other cross-references all cite a word in its own script.
_NO_TRANSLATION = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]|\bpr\. *$|^EntL\d")


def read_pairs(file: Source, languages: tuple[str, str]) -> list[entries.Pair] | None:
    sample = [entry for entry in map(_ENTRY.fullmatch, file.opening) if entry]
    if len(sample) * 2 <= len(file.opening) or not any(entry[2] for entry in sample):
        return None
    pairs = entries.by_line(file, _cells, "that are no entries")
    heads = [are_related(code, "zh") or are_related(code, "ja") for code in languages]
    return [(right, left) for left, right in pairs] if heads == [False, True] else pairs


def _cells(line: str) -> list[entries.Pair] | None:
    if not (entry := _ENTRY.fullmatch(line.strip())):
        return None
    spellings = entries.drop_remarks(entry[1]).replace(" ", ";")
    senses = entries.drop_remarks(entry[3]).split("/")
    return [(spellings, s.strip()) for s in senses if s.strip() and not _NO_TRANSLATION.search(s)]
