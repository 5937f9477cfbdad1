"""`isogloss export` and `isogloss info`."""

from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table


def export(
    folder: options.SpaceFolder,
    language: Annotated[
        list[str], typer.Option(metavar="LANG", help="What to write. projector takes several.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Packed if it ends in .gz. projector: a folder.")
    ],
    format: Annotated[
        str, typer.Option(metavar="NAME", help="word2vec, word2vec-binary or projector.")
    ] = "word2vec",
    max_words: Annotated[
        int | None, typer.Option(metavar="N", help="Only the most frequent words.")
    ] = None,
) -> None:
    """Write vectors for gensim, spaCy, TensorBoard's projector and other tools.

    \b
    Example:
      isogloss export space --language de --out de.vec
    """
    isogloss.export(isogloss.load(folder), language, out, format, max_words=max_words)


def info(folder: options.SpaceFolder, as_json: options.AsJson = False) -> None:
    """Show what a space holds and how it was made.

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
    for pair, score in space.metadata.get("held_out", {}).items():
        typer.echo(f"{pair}: P@1 {score['p_at_1']:.1f}% on {score['words']:,} held-out words")
    if settings := space.metadata.get("options"):
        typer.echo("\nOptions: " + " ".join(f"{name}={value}" for name, value in settings.items()))
