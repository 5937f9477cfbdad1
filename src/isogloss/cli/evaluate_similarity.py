"""`isogloss evaluate similarity`."""

from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table


def pairs_file(value: str) -> tuple[tuple[str, str], str]:
    """Read en=PATH or en:de=PATH as the languages of the two columns, and the path."""
    [(languages, path)] = options.assignments([value], "--pairs", "en=PATH or en:de=PATH")
    first, _, second = languages.partition(":")
    return (first, second or first), path


def similarity(
    folder: options.SpaceFolder,
    pairs: Annotated[
        str, typer.Option(metavar="LANG[:LANG]=PATH", help="Two words and a score on each line.")
    ],
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score word similarity, in one language or across two: Spearman's rho times 100.

    \b
    Example:
      isogloss evaluate similarity space --pairs en=wordsim353.tsv
    """
    codes, path = pairs_file(pairs)
    scores = isogloss.evaluate_similarity(
        isogloss.load(folder), path, *codes, encoding=options.encodings(encoding)
    ).as_dict()
    if as_json:
        print_json(scores)
        return
    print_table(
        [
            ["", "pairs", "Spearman"],
            ["known pairs", scores["known_pairs"], scores["spearman"]],
            ["all pairs", scores["pairs"], scores["spearman_all"]],
        ]
    )
    typer.echo(f"\n{scores['signature']}")
