"""Comparative word lists, with a row for each form of each language: CLDF's and LingPy's."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import msgspec

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import LAYOUT, Pair, alternatives, pair_up
from isogloss.formats.field import glosses
from isogloss.formats.field.tiers import ANY, Row, Tiers, texts
from isogloss.formats.languages import code_of_name, is_called, language_name, same_language
from isogloss.formats.sources import Source
from isogloss.formats.tables.headers import titles
from isogloss.formats.tables.read import Table, read_table
from isogloss.store.files import local_path

Record = dict[str, str]

_LANGUAGE = ("language_id", "doculect", "taxon", "taxa", "language", "variety")
_CONCEPT = ("parameter_id", "concept", "gloss", "meaning")
_FORM = ("form", "counterpart", "orthography", "word", "value", "ipa")
_TELLING = {"language_id", "parameter_id", "doculect", "taxon", "taxa", "concept"}
_FILES = {
    "FormTable": "forms.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
}
_TITLES = {"languageReference": "language_id", "parameterReference": "parameter_id"}
_TABLES = {".csv", ".tsv", ".qlc", ".xlsx"}
_ROWS_ABOVE_HEADER = 50


class _Column(msgspec.Struct, rename={"term": "propertyUrl"}):
    name: str = ""
    term: str = ""


class _Schema(msgspec.Struct):
    columns: list[_Column]


class _Declared(msgspec.Struct, rename={"schema": "tableSchema", "kind": "dc:conformsTo"}):
    url: str
    schema: _Schema
    kind: str = ""


class _Metadata(msgspec.Struct):
    tables: list[_Declared]


class _Dataset:
    """The tables in a folder, with CLDF's usual names or with those that its metadata gives."""

    def __init__(self, given: Source, folder: Path) -> None:
        self._given = given
        self.paths = {kind: folder / name for kind, name in _FILES.items()}
        self.titles: dict[str, Record] = {kind: {} for kind in _FILES}
        for path in sorted(folder.glob("*metadata.json")):
            try:
                tables = msgspec.json.decode(Source.of(path).text, type=_Metadata).tables
            except msgspec.DecodeError:
                continue  # Other metadata, such as lies at the top of a Lexibank dataset.
            for table in tables:
                if (kind := table.kind.rpartition("#")[2]) in _FILES:
                    self.paths[kind] = folder / Path(table.url).name
                    terms = {c.name: c.term.partition("#")[2] for c in table.schema.columns}
                    self.titles[kind] = {c: _TITLES.get(t, t) for c, t in terms.items() if t}

    def by_id(self, kind: str) -> dict[str, Record]:
        if not self.paths[kind].is_file():
            return {}
        rows = (row.cells for row in read_table(self._given.member(self.paths[kind])).rows())
        records = _records(self.header(kind, next(rows, [])), rows)
        return {record.get("id", ""): record for record in records}

    def header(self, kind: str, cells: list[str]) -> list[str]:
        declared = titles([self.titles[kind].get(cell, cell) for cell in cells])
        return [re.sub(r"[ -]", "_", title) for title in declared]


def read_pairs(file: Source, languages: tuple[str, str]) -> list[Pair] | None:
    """Read a dataset by its folder or its metadata, or a table whose languages follow a ``#``."""
    path = local_path(file.path)
    if file.is_folder or path.name.endswith("metadata.json"):
        folders = [path / "cldf", path] if file.is_folder else [path.parent]
        forms = (_Dataset(file, folder).paths["FormTable"] for folder in folders)
        found = next(filter(Path.is_file, forms), None)
    else:
        found = path if file.tier and path.suffix.lower() in _TABLES else None
    if not found:
        return None
    table = file.member(found)
    return read_rows(read_table(table), table, languages, file.tier)


def read_rows(
    table: Table, file: Source, languages: tuple[str, str], named: str = ""
) -> list[Pair] | None:
    """Pair a language's forms with their concepts, or with another's forms for the same ones."""
    dataset = _Dataset(file, local_path(file.path).parent)
    rows = (row.cells for row in table.rows() if not row.is_comment)
    # LingPy's settings stand above the header.
    top = next((cells for cells in islice(rows, _ROWS_ABOVE_HEADER) if len(cells) > 2), [])
    header = dataset.header("FormTable", top)
    language, concept, form = (
        next((title for title in usual if title in header), "")
        for usual in (_LANGUAGE, _CONCEPT, _FORM)
    )
    if not (language and concept and form and _TELLING.intersection(header)):
        if "id" in header and {"language_id", "parameter_id", "entry_id"}.intersection(header):
            raise InputError(f"{table.name} is CLDF, but not a word list's forms.csv. {LAYOUT}")
        return None
    by_concept: dict[str, Row] = {}
    names: dict[str, str] = {}  # Each language's name, as it is first typed.
    for record in _records(header, rows):
        if record.get(concept) and record.get(language):
            words = glosses.headwords(alternatives(record.get(form, "").replace("_", " ")))
            row = by_concept.setdefault(record[concept], {})
            name = names.setdefault(_plain(record[language]), record[language])
            row.setdefault(name, []).extend(words)
    if not by_concept:
        return []
    described = dataset.by_id("LanguageTable") if language == "language_id" else {}
    tags = {name: _tag(name, described.get(name, {}), languages) for name in names.values()}
    if len(tags) == 1:
        tags = {name: tag if language_name(tag) else ANY for name, tag in tags.items()}
    if concept == "parameter_id":
        meanings = _parameters(by_concept, dataset)
    else:
        meanings = {key: {"concept": key} for key in by_concept}
    for key, row in by_concept.items():
        row |= {title: alternatives(text) for title, text in meanings.get(key, {}).items() if text}
    for title in dict.fromkeys(title for record in meanings.values() for title in record):
        # Concepts are named in English, but a language's own forms come before names for them.
        tag = "en" if title == "concept" else code_of_name(title.removesuffix("_gloss")) or ""
        if not any(same_language(tag, other) for other in tags.values()):
            tags[title] = tag
    tiers = Tiers("languages", list(by_concept.values()), tags)
    found = (any(same_language(code, tag) for tag in tags.values()) for code in languages)
    if not (meanings or named or all(found)) and concept == "parameter_id":
        raise InputError(
            f"{table.name} is a CLDF word list, whose meanings are in "
            f"{dataset.paths['ParameterTable'].name}. Put that file beside it."
        )
    sides = tiers.choose(languages, named, table.name)
    cells = ([";".join(texts(row, side)) for side in sides] for row in tiers.rows)
    return [pair for a, b in cells if a and b for pair in pair_up(a, b, table.name)]


def _records(header: list[str], rows: Iterable[list[str]]) -> Iterable[Record]:
    return (dict(zip(header, cells, strict=False)) for cells in rows)


def _parameters(keys: Iterable[str], dataset: _Dataset) -> dict[str, Record]:
    """Each concept's name, and its glosses in columns such as ``French_Gloss``."""
    if not (listed := dataset.by_id("ParameterTable")):
        are_names = not any(map(str.isdigit, "".join(keys)))
        return {key: {"concept": key.replace("_", " ")} for key in keys} if are_names else {}
    return {
        key: {"concept": record.get("name") or record.get("concepticon_gloss", "").lower()}
        | {title: record[title] for title in record if code_of_name(title.removesuffix("_gloss"))}
        for key, record in listed.items()
    }


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _tag(identifier: str, described: Record, languages: tuple[str, str]) -> str:
    name = unicodedata.normalize("NFD", _plain(described.get("name") or identifier))
    name = "".join(letter for letter in name if not unicodedata.combining(letter))
    spellings = identifier.lower(), described.get("glottocode")
    declared = described.get("iso639p3code")
    ours = (c for c in languages if c.lower() in spellings or (is_called(c, name) and not declared))
    return next(ours, None) or declared or code_of_name(name, rare=True) or identifier
