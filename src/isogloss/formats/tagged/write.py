"""Labelled lines as CoNLL-U."""

from collections.abc import Collection
from typing import NamedTuple

from isogloss.formats.tagged.conllu import UNIVERSAL_TAGS
from isogloss.formats.tagged.schemes import BIO, PLAIN, rewritten


class TaggedLine(NamedTuple):
    """``text[start:end]`` is a token, for each of the ``offsets``. Lines count from 1."""

    line: int
    text: str
    tokens: list[str]
    tags: list[str]
    offsets: list[tuple[int, int]]


def conllu_column(tags: Collection[str], scheme: str) -> str:
    """UPOS may hold only the universal parts of speech, and spaCy refuses anything else there."""
    if scheme != PLAIN:
        return "MISC"
    return "UPOS" if UNIVERSAL_TAGS.issuperset(tags) else "XPOS"


def as_conllu(sentence: TaggedLine, column: str) -> str:
    """Return a sentence and the blank line after it. Spans go in BIO, the scheme spaCy reads."""
    if not sentence.tokens:
        return ""
    lines = [f"# sent_id = {sentence.line}", f"# text = {' '.join(sentence.text.split())}"]
    tags = rewritten(sentence.tags, BIO if column == "MISC" else PLAIN)
    starts = {start for start, _ in sentence.offsets}
    before, after = {"UPOS": ("", "\t_\t_\t_\t_\t_\t"), "XPOS": ("_\t", "\t_\t_\t_\t_\t")}.get(
        column, ("_\t_\t_\t_\t_\t_\tNE=", "|")
    )
    words = zip(sentence.tokens, tags, sentence.offsets, strict=True)
    for number, (token, tag, (start, end)) in enumerate(words, 1):
        joined = "SpaceAfter=No|" if end in starts else ""
        lines.append(f"{number}\t{token}\t_\t{before}{tag}{after}{joined}TokenRange={start}:{end}")
    return "\n".join(lines) + "\n\n"
