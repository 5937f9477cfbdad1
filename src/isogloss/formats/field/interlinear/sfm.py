"""Interlinear texts with standard format markers, as Toolbox and the shared tasks write them."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from isogloss.core.errors import InputError
from isogloss.formats.field import sfm
from isogloss.formats.field.interlinear.documents import Document, named_roles
from isogloss.formats.field.interlinear.lines import Lines, mark, read_lines, written_lines
from isogloss.formats.languages import same_language
from isogloss.formats.sources import Source
from isogloss.text.interlinear import Sentence, Word
from isogloss.text.lexicon import LanguagePair

_USUAL = {
    "text": sfm.TEXT,
    "morphemes": sfm.MORPHEMES,
    "gloss": sfm.GLOSS,
    "pos": ("ps", "p"),
    "marks": ("auto",),
    "translation": sfm.TRANSLATION,
}
_NATIONAL = {"gloss": ("gn",), "translation": ("fn", "ftn")}
_SHORT = {"morphemes": "m", "gloss": "g", "pos": "p"}  # Those that go with \t.
_SPEAKER, _BEGIN, _END = "ELANParticipant", "ELANBegin", "ELANEnd"

_Block = dict[str, int]
"""The fields of a text line and of the lines that are aligned with it, by their roles."""


class SfmText(Document):
    suffix = ".sfm"

    def __init__(self, file: Source, pair: LanguagePair, named: str) -> None:
        self._file, self._fields = file, list(sfm.written_fields(file))
        counts = Counter(each.marker for each in self._fields if each.marker[:1] not in ("", "_"))
        self._markers = _markers(counts, pair[1], named, file.name)
        self._blocks: list[list[_Block]] = []
        self.sentences = [self._sentence(*each) for each in self._grouped(counts)]
        self.lacks = f"under \\{self._markers['gloss']}. Its markers are: {', '.join(counts)}"

    def _grouped(self, counts: Counter[str]) -> Iterator[tuple[list[_Block], dict[str, str]]]:
        """Yield each sentence's blocks, of which a long one has several, and its other fields."""
        roles = {marker: role for role, marker in self._markers.items()}
        record = sfm.record_marker(counts)
        has_records = bool(record) and record not in roles
        is_wrapped = has_records or (self._markers["translation"] in counts and "t" not in roles)
        blocks: list[_Block] = []
        others: dict[str, str] = {}
        closed = False
        for at, field in enumerate(self._fields):
            role = roles.get(field.marker, "")
            opens = field.marker == "id" or (has_records and field.marker == record)
            if opens or (role == "text" and blocks and (closed or not is_wrapped)):
                if blocks:
                    yield blocks, others
                kept = ["id"] if opens else ["id", "ref", _SPEAKER]
                blocks, others, closed = [], {k: others[k] for k in kept if k in others}, False
            if role == "text":
                blocks.append({role: at})
            elif role in Lines._fields and blocks:
                # A second line of the same kind has no text line of its own.
                blocks[-1].setdefault("repeated" if role in blocks[-1] else role, at)
            else:
                key = "ref" if opens and field.marker != "id" else role or field.marker
                earlier = others.get(key, "") if role else ""
                others[key] = f"{earlier} {field.text}".strip()
                closed |= bool(role and blocks)
        if blocks:
            yield blocks, others

    def _lines(self, block: _Block) -> Lines:
        rests = (self._fields[block[role]].rest if role in block else "" for role in Lines._fields)
        return Lines(*(rest.rstrip() for rest in rests))

    def _sentence(self, blocks: list[_Block], others: dict[str, str]) -> Sentence:
        self._blocks.append(blocks)
        words: list[Word] = []
        faults = []
        for block in blocks:
            own, fault = read_lines(self._lines(block))
            if "repeated" in block:
                fault = f"\\{self._fields[block['repeated']].marker} comes twice for one text line"
            words += own
            line = self._fields[block["text"]].line
            faults += [f"{self._file.name}, line {line:,}: {fault}"] * bool(fault)
        return Sentence(
            " ".join(each.text for each in words),
            tuple(words),
            others.get("translation", ""),
            others.get("ref", ""),
            others.get(_SPEAKER, ""),
            _times(others),
            others.get("id", ""),
            faults[0] if faults else "",
        )

    def rewritten(self, glossed: Iterable[Sentence]) -> Iterator[bytes]:
        newline = "\r\n" if b"\r\n" in self._file.data[:10_000] else "\n"
        yield codecs.BOM_UTF8 * self._file.data.startswith(codecs.BOM_UTF8)
        done = 0
        for blocks, sentence in zip(self._blocks, glossed, strict=True):
            words, changes = iter(sentence.words), dict[int, str]()
            for block in blocks:
                own = list(islice(words, len(self._lines(block).text.split())))
                if any(each.is_new for each in own) and not sentence.fault:
                    changes |= self._changes(block, own)
            end = max(changes, default=done - 1) + 1
            text = "".join(changes.get(at, self._fields[at].whole) for at in range(done, end))
            yield text.replace("\n", newline).encode()
            done = end
        yield "".join(each.whole for each in self._fields[done:]).replace("\n", newline).encode()

    def _changes(self, block: _Block, words: list[Word]) -> dict[int, str]:
        """A line that the block lacks goes after the one that should stand above it."""
        written = {at: self._fields[at].whole.rstrip() for at in block.values()}
        at, had, lines = block["text"], self._lines(block), written_lines(words)
        is_corrected = any(each.corrected for each in words)
        if had.marks and not lines.marks:  # Or an approved guess would still be marked as one.
            lines = lines._replace(marks=" ".join(map(mark, words)))
        for role, line, earlier in list(zip(Lines._fields, lines, had, strict=True))[1:]:
            at, field = block.get(role, at), f"\\{self._markers[role]} {line}"
            # Morphemes and parts of speech above no glosses are a person's own.
            if line and role in block and (not earlier or had.gloss or is_corrected):
                written[at] = field
            elif line and role not in block:
                written[at] += "\n" + field
        wholes = {at: self._fields[at].whole for at in written}
        return {at: written[at] + _space_after(whole) for at, whole in wholes.items()}


def _space_after(field: str) -> str:
    return field[len(field.rstrip()) :].lstrip(" \t")


def _markers(counts: Counter[str], target: str, named: str, name: str) -> dict[str, str]:
    given = {role: each.lstrip("\\") for role, each in named_roles(named, name).items()}
    markers: dict[str, str] = {}
    for role, usual in _USUAL.items():
        national = _NATIONAL.get(role, ())
        order = usual if same_language(target, "en") else (*national, *usual)
        found = [each for each in order if each in counts]
        short = _SHORT.get(role) if markers.get("text") == "t" else None
        markers[role] = given.get(role) or (found[0] if found else short or usual[0])
    for role in "text", *given:
        if markers[role] not in counts and (role in ("text", "translation")):
            raise InputError(
                f"{name} has no {role} under \\{markers[role]}. Its markers are: "
                f'{", ".join(counts)}. Name yours after the path, as in "{name}#text=tx,gloss=ge".'
            )
    return markers


def _times(fields: dict[str, str]) -> tuple[int, int] | None:
    """ELAN writes seconds, or hours, minutes and seconds."""
    try:
        parts = [reversed(fields[each].split(":")) for each in (_BEGIN, _END)]
        begin, end = (sum(float(n) * 60**at for at, n in enumerate(each)) for each in parts)
        return round(1000 * begin), round(1000 * end)
    except (KeyError, ValueError, OverflowError):
        return None


def new_file(sentences: Iterable[Sentence], pair: LanguagePair) -> Iterator[bytes]:
    yield b"\\_sh v3.0  400  Text\n"
    title = ""
    for number, each in enumerate(sentences, 1):
        fields = [("ref", each.reference or str(number)), (_SPEAKER, each.speaker)]
        if each.times:
            fields += zip((_BEGIN, _END), (f"{t / 1000:.3f}" for t in each.times), strict=True)
        lines = written_lines(each.words) if each.words else Lines("")
        fields += zip((_USUAL[role][0] for role in Lines._fields), lines, strict=True)
        fields.append(("ft", each.translation))
        if each.title != title:
            fields.insert(0, ("id", title := each.title))
        written = (f"\\{marker} {' '.join(text.split())}\n" for marker, text in fields if text)
        yield ("\n" + "".join(written)).encode(errors="replace")
