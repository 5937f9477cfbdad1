"""The saved form of a space. docs/saved-spaces.md describes it."""

import json
import logging
import os
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.space.folder import Reader, Writer, is_leftover, write_folder
from isogloss.space.language import Language
from isogloss.space.precision import pack, packed_table, unpack
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain, Step
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.text.spelling import Spelling
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
MANIFEST = "space.json"
CHECKPOINTS = ".checkpoint"

_WORD_LISTS = ("listed", "usual", "apart")
_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError),
    *(SyntaxError, TokenError),  # From NumPy's reading of an array's header.
)


Model = dict[str, Any]
"""Something fitted beside the word vectors: arrays and lists of strings, by name."""


class Parts(NamedTuple):
    languages: dict[str, Language]
    metadata: dict[str, Any]
    lexicons: dict[LanguagePair, Lexicon]
    radii: dict[LanguagePair, np.ndarray]
    models: dict[str, Model]
    format_version: int


def is_space(path: str | os.PathLike[str]) -> bool:
    return (Path(path).expanduser() / MANIFEST).is_file()


def check_destination(path: str | os.PathLike[str]) -> None:
    """Refuse a place where saving would fail, or would mix with something else."""
    folder = Path(path).expanduser()
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not existing.is_dir():
        raise InputError(f"{existing} is a file. Name a folder to save the space in.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"{existing} cannot be written to. Choose another folder.")
    if existing != folder:
        return
    # Listed first, since another run may put its manifest there at any moment.
    entries = [each for each in folder.iterdir() if each.name not in (CHECKPOINTS, ".DS_Store")]
    if is_space(folder) and b'"isogloss"' in _opening(folder / MANIFEST):
        return
    for entry in entries:
        if not is_leftover(entry):
            raise InputError(
                f"{folder} holds {entry.name}, and is not a saved space. "
                "Choose a new or empty folder."
            )


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def write(path: str | os.PathLike[str], parts: Parts) -> None:
    def describe(files: Writer) -> dict[str, Any]:
        bits = parts.metadata.get("bits", 32)
        return {
            "format": "isogloss",
            "format_version": parts.format_version,
            "metadata": parts.metadata,
            "languages": {
                code: _describe_language(each, bits, files)
                for code, each in parts.languages.items()
            },
            "lexicons": [
                [*pair, *_describe_lexicon(each, files)] for pair, each in parts.lexicons.items()
            ],
            "radii": [[*pair, files.array(radii)] for pair, radii in sorted(parts.radii.items())],
            "models": {name: files.named(model) for name, model in parts.models.items()},
        }

    write_folder(Path(path).expanduser() / MANIFEST, describe)


def _describe_lexicon(lexicon: Lexicon, files: Writer) -> list[int | None]:
    columns: list[int | None] = [files.strings(lexicon.sources), files.strings(lexicon.targets)]
    if lexicon.weights and lexicon.origins:
        columns += [files.array(np.array(lexicon.weights)), files.strings(lexicon.origins)]
    return columns


def _describe_language(language: Language, bits: int, files: Writer) -> dict[str, Any]:
    vectors, units = pack(language.vectors, bits)
    return {
        "tokenizer": _describe_tokenizer(language.tokenizer, files),
        "words": files.strings(language.words),
        "vectors": files.array(vectors),
        "units": files.array(units),
        "counts": files.array(language.counts),
        "chain": _describe_chain(language.chain, files),
        "subwords": [
            {
                "rows": files.array(table.rows),
                "min_n": table.min_n,
                "max_n": table.max_n,
                "scheme": table.scheme,
                "keys": files.array(table.keys),
                "key_rows": files.array(table.key_rows),
                "chain": _describe_chain(table.chain, files),
                "weight": table.weight,
                "pooling": table.pooling,
            }
            for table in (packed_table(each, bits) for each in language.subwords)
        ],
    }


def _describe_tokenizer(tokenizer: Tokenizer, files: Writer) -> dict[str, Any]:
    entry, rule = tokenizer.settings(), tokenizer.spelling
    if rule is None:
        del entry["spelling"]  # A reader of format 1 refuses keys that it does not know.
        return entry
    signs = {"first": rule.first, "inside": rule.inside, "last": rule.last}
    folds = {"same": dict(rule.same), "similar": dict(rule.similar)}
    words = {name: files.strings(list(getattr(rule, name))) for name in _WORD_LISTS}
    return entry | {"spelling": signs | folds | words}


def _describe_chain(chain: Chain, files: Writer) -> list[list[Any]]:
    return [[step.kind, files.array(step.operand)] for step in chain]


def read(path: str | os.PathLike[str], verify: bool = False) -> Parts:
    folder = Path(path).expanduser()
    if not is_space(folder):
        if (folder / CHECKPOINTS).is_dir():
            raise InputError(f"{path} holds an unfinished run. Finish it with train --resume.")
        raise InputError(f"{path} is not a saved space. Name a folder that train or align wrote.")
    text = b""
    try:
        manifest = json.loads(text := (folder / MANIFEST).read_bytes())
        version = manifest["format_version"]
        if version <= FORMAT_VERSION:
            files = Reader(folder, manifest["generation"])
            if verify and "checksums" in manifest:
                files.verify(manifest["checksums"])
            elif verify:
                logger.warning("%s was saved without checksums, so it cannot be verified", path)
            return _read_parts(manifest, files)
    except _DAMAGE as error:
        if text and text != (folder / MANIFEST).read_bytes():  # It was saved again meanwhile.
            return read(path, verify)
        raise InputError(
            f"{path} is damaged ({type(error).__name__}: {error}). Copy it again, or train anew."
        ) from None
    raise InputError(f"{path} has format version {version}, which needs a newer isogloss.")


def _read_parts(manifest: dict[str, Any], files: Reader) -> Parts:
    from isogloss.space.manifest import check  # Only opening a space pays for msgspec.

    check(manifest)
    languages = {code: _read_language(each, files) for code, each in manifest["languages"].items()}
    lexicons = {
        (source, target): _read_lexicon(files, *columns)
        for source, target, *columns in manifest["lexicons"]
    }
    if any(code not in languages for pair in lexicons for code in pair):
        raise ValueError("a dictionary names a language that the space lacks")
    radii = {
        (source, target): files.array(number, "f", len(languages[target].words))
        for source, target, number in manifest["radii"]
    }
    models = {name: files.named(entry) for name, entry in manifest.get("models", {}).items()}
    version = manifest["format_version"]
    return Parts(languages, manifest["metadata"], lexicons, radii, models, version)


def _read_lexicon(files: Reader, sources: int, targets: int, *weighted: int) -> Lexicon:
    columns: list[Any] = [files.strings(sources), files.strings(targets)]
    if weighted:
        columns += [files.array(weighted[0], "f", None).tolist(), files.strings(weighted[1])]
    if len(set(map(len, columns))) > 1:
        raise ValueError("a dictionary's columns differ in length")
    return Lexicon(*columns)


def _read_language(entry: dict[str, Any], files: Reader) -> Language:
    words = files.strings(entry["words"])
    units = entry.get("units")
    vectors = files.array(entry["vectors"], "f" if units is None else "i", len(words), None)
    if units is not None:
        vectors = unpack(vectors, files.array(units, "f", len(words)))
    counts = None if entry["counts"] is None else files.array(entry["counts"], "i", len(words))
    subwords = tuple(_read_table(table, files, vectors.shape[1]) for table in entry["subwords"])
    chain = _read_chain(entry["chain"], files)
    return Language(
        words, vectors, _read_tokenizer(entry["tokenizer"], files), counts, subwords, chain
    )


def _read_tokenizer(entry: dict[str, Any], files: Reader) -> Tokenizer:
    if (rule := entry.get("spelling")) is not None:
        folds = {name: tuple(rule[name].items()) for name in ("same", "similar")}
        words = {name: tuple(files.strings(rule[name])) for name in _WORD_LISTS}
        entry = entry | {"spelling": Spelling(**rule | folds | words)}
    return Tokenizer(**entry)


def _read_table(entry: dict[str, Any], files: Reader, dim: int) -> SubwordTable:
    rows, keys, key_rows = files.array(entry["rows"], "fi", None, None), None, None
    if entry["keys"] is not None:
        keys = files.array(entry["keys"], "u", None)
        key_rows = files.array(entry["key_rows"], "i", len(keys))
        if len(keys) and not 0 <= key_rows.min() <= key_rows.max() < len(rows):
            raise ValueError("an n-gram names a row that does not exist")
    settings = {key: entry[key] for key in ("min_n", "max_n", "scheme", "weight", "pooling")}
    chain = _read_chain(entry["chain"], files)
    table = SubwordTable(rows, keys=keys, key_rows=key_rows, chain=chain, **settings)
    if table.vectors(["a"]).shape != (1, dim):
        raise ValueError("the n-gram rows do not fit the word vectors")
    return table


def _read_chain(steps: list[list[Any]], files: Reader) -> Chain:
    shapes = {"subtract": [None], "multiply": [None, None]}
    return tuple(
        Step("unit") if kind == "unit" else Step(kind, files.array(number, "f", *shapes[kind]))
        for kind, number in steps
    )
