"""Options that several commands share, and the reading of KEY=VALUE."""

from pathlib import Path
from typing import Annotated, Any

import typer

from isogloss.errors import InputError

SpaceFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A saved space.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to save the space in.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Retrieval = Annotated[
    str, typer.Option(metavar="RULE", help="csls, nn (cosine) or isf (inverted softmax).")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="cpu, or a PyTorch device such as cuda.")]
Corpora = Annotated[
    list[str],
    typer.Option(metavar="LANG=PATH", help="Text: a file, folder or pipe. Repeat as needed."),
]
Dictionaries = Annotated[
    list[str] | None,
    typer.Option(metavar="SRC:TGT=PATH", help="Translation pairs. Repeat as needed."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="SRC:TGT=PATH", help="A test set whose source words are not trained on."),
]
ExcludePairsOnly = Annotated[
    bool, typer.Option("--exclude-pairs-only", help="Exclude the test's pairs, not its words.")
]
Encodings = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[PATH=]NAME", help="The encoding of one input, or of all. [default: utf-8]"
    ),
]
KeepCase = Annotated[bool, typer.Option("--keep-case", help="Do not lower-case.")]
Pretokenized = Annotated[bool, typer.Option("--pretokenized", help="Split at spaces only.")]
Prefixed = Annotated[
    bool, typer.Option("--prefixed", help="Corpora mix languages, as in en_house it_casa.")
]
Segment = Annotated[
    list[str] | None, typer.Option(metavar="LANG=zh|ja", help="Find the words of unspaced text.")
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="[default: every core]")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="[default: 1]")]


def setting(text: str, metavar: str = "N") -> Any:
    return typer.Option(metavar=metavar, help=text)


def assignments(values: list[str] | None, option: str, example: str) -> list[tuple[str, str]]:
    """Split each KEY=VALUE at its first equals sign."""
    pairs = []
    for value in values or []:
        key, _, rest = value.partition("=")
        if not (key and rest):
            raise InputError(f"cannot read {option} {value}. Write it as {option} {example}")
        pairs.append((key, rest))
    return pairs


def corpus_paths(values: list[str]) -> dict[str, list[Path]]:
    corpora: dict[str, list[Path]] = {}
    for code, path in assignments(values, "--corpus", "de=PATH"):
        corpora.setdefault(code, []).append(Path(path))
    return corpora


def dictionary_paths(
    values: list[str] | None, option: str = "--dictionary"
) -> list[tuple[str, str]]:
    return assignments(values, option, "de:en=PATH")


def encodings(values: list[str] | None) -> Any:
    """Return one encoding for all inputs, or a mapping from paths to theirs."""
    parts = [value.rpartition("=") for value in values or ["utf-8"]]
    if all(path for path, _, _ in parts):
        return {path: name for path, _, name in parts}
    if len(parts) > 1:
        raise InputError(
            "give one --encoding NAME for all inputs, or --encoding PATH=NAME for each"
        )
    return parts[0][2]
