"""`isogloss export`, `report` and `info`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.cli.terminal import print_json, print_table
from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)


def export(
    folder: options.SpaceFolder,
    language: Annotated[list[str], setting("What to write. projector takes several.", "LANG")],
    out: Annotated[Path, setting("Packed if it ends in .gz. projector: a folder.", "FILE")],
    format: Annotated[str, setting("word2vec, word2vec-binary or projector.", "NAME")] = "word2vec",
    max_words: Annotated[int | None, setting("Only the most frequent words.")] = None,
) -> None:
    """Write vectors for gensim, spaCy, TensorBoard's projector and other tools.

    \b
    Example:
      isogloss export space --language de --out de.vec
    """
    isogloss.export(isogloss.load(folder), language, out, format, max_words=max_words)


def report(
    context: typer.Context,
    folder: options.SpaceFolder,
    out: Annotated[Path, setting("The HTML page to write.", "FILE")],
    dictionary: Annotated[str | None, setting("Test pairs to score.", "SRC:TGT=PATH")] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="[default: as in the dictionary]")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="[default: as in the dictionary]")
    ] = None,
    map_words: Annotated[int, setting("Source words on the map.")] = 600,
    encoding: options.Encodings = None,
) -> None:
    """Write one HTML page: scores, errors, hubs and a map of two languages.

    \b
    Example:
      isogloss report space --dictionary de:en=test.tsv --out report.html
    """
    test = None
    if dictionary:
        test, first, second = options.one_pair(dictionary, "--dictionary")
        if (source or first, target or second) != (first, second):
            raise InputError(
                f"--from and --to disagree with --dictionary {first}:{second}. Leave them out."
            )
        source, target = first, second
    given = options.arguments(context, "out", "dictionary", "source", "target")
    isogloss.write_report(isogloss.load(folder), out, test, source, target, **given)
    logger.info("Wrote %s", out)


def info(
    folder: options.SpaceFolder,
    verify: Annotated[
        bool, switch("--verify", "Compare the checksums, as is always done.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check a space against its checksums, and show what it holds and how it was made.

    \b
    Example:
      isogloss info space
    """
    space = isogloss.load(folder)
    languages = {
        code: {"words": len(each.words), "subword_rows": sum(len(t.rows) for t in each.subwords)}
        for code, each in space.languages.items()
    }
    dictionaries = {":".join(pair): len(lexicon) for pair, lexicon in space.lexicons.items()}
    if as_json:
        summary = {"dim": space.dim, "languages": languages, "dictionaries": dictionaries}
        print_json(space.metadata | summary)
        return
    typer.echo(f"Method {space.metadata.get('method', 'unknown')}, {space.dim} dimensions\n")
    rows = [[code, *sizes.values()] for code, sizes in languages.items()]
    print_table([["language", "words", "sub-word rows"], *rows])
    for pair, size in dictionaries.items():
        typer.echo(f"Dictionary {pair}: {size:,} pairs")
    inputs = space.metadata.get("inputs", {})
    for source, target, lines in inputs.get("parallel", ()):
        typer.echo(f"Parallel text {source}:{target}: {lines:,} lines")
    for code, name in inputs.get("pretrained", {}).items():
        typer.echo(f"Pretrained {code}: {name}")
    for pair, score in space.metadata.get("held_out", {}).items():
        typer.echo(f"{pair}: P@1 {score['p_at_1']:.1f}% on {score['words']:,} held-out words")
    if settings := space.metadata.get("options"):
        typer.echo("\nOptions: " + " ".join(f"{name}={value}" for name, value in settings.items()))
