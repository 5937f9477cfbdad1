"""`isogloss stats`."""

from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table
from isogloss.cli.train import library_arguments


def stats(
    context: typer.Context,
    corpus: options.Corpora = None,
    dictionary: options.Dictionaries = None,
    parallel: options.Parallel = None,
    pretrained: options.Pretrained = None,
    min_count: Annotated[
        int, typer.Option(metavar="N", min=1, help="Rarer words are not in the vocabulary.")
    ] = 5,
    encoding: options.Encodings = None,
    keep_case: options.KeepCase = False,
    pretokenized: options.Pretokenized = False,
    prefixed: options.Prefixed = False,
    segment: options.Segment = None,
    spelling: options.Spelling = None,
    as_json: options.AsJson = False,
) -> None:
    """Count tokens, types, vocabulary and dictionary entries, and how well they overlap.

    \b
    Example:
      isogloss stats --corpus de=de.txt --corpus en=en.txt --dictionary de:en=pairs.tsv
    """
    counts = isogloss.stats(**library_arguments(context))
    if as_json:
        print_json(counts)
        return
    for table in filter(None, (counts["languages"], counts["dictionaries"], counts["parallel"])):
        keys = next(iter(table.values()))
        rows = [[_title(key), *(column[key] for column in table.values())] for key in keys]
        print_table([["", *table], *rows])
        typer.echo()
    others = ", and a pretrained language's own" if pretrained else ""
    typer.echo(f"The vocabulary is the words that occur at least {min_count} times{others}.")


def _title(key: str) -> str:
    _, is_share, place = key.partition("_in_")
    return f"  % in the {place}" if is_share else key.replace("_", " ")
