"""`isogloss compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.cli.terminal import print_json, print_table

_MEASURES = {
    "p_at_1": ("P@1", "words"),
    "spearman": ("Spearman", "pairs"),
    "found_first": ("P@1", "sentences"),
    "accuracy": ("accuracy", "documents"),
}


def compare(
    context: typer.Context,
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR DIR...", help="Saved spaces, the baseline first.")
    ],
    dictionary: Annotated[str | None, setting("Compare translation.", "SRC:TGT=PATH")] = None,
    pairs: Annotated[str | None, setting("Compare word similarity.", "LANG[:LANG]=PATH")] = None,
    sentences: Annotated[str | None, setting("Compare retrieval.", "SRC:TGT=PATH")] = None,
    documents: options.Distractors = None,
    test: Annotated[str | None, setting("Compare classification.", "LANG=PATH")] = None,
    train: Annotated[
        list[str] | None, setting("With --test: documents to learn from.", "LANG=PATH")
    ] = None,
    dev: Annotated[str | None, setting("With --test: to choose the epoch.", "LANG=PATH")] = None,
    corpus: options.Unlabelled = None,
    centre: options.Centre = False,
    plain_mean: options.PlainMean = False,
    hidden: options.Hidden = None,
    epochs: options.Epochs = None,
    seeds: options.Seeds = 5,
    retrieval: options.Retrieval = "csls",
    all_items: Annotated[
        bool, switch("--all-items", "Also words and pairs that a space does not cover.")
    ] = False,
    samples: Annotated[
        int, typer.Option(metavar="N", min=100, max=10**6, help="Bootstrap resamples.")
    ] = 2000,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Of the resamples and the first network.")
    ] = 1,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score spaces on the same test items, with bootstrap intervals and McNemar's test.

    \b
    Example:
      isogloss compare baseline space --dictionary de:en=test.tsv
    """
    given = options.arguments(context, "folders", "documents")
    verdict = isogloss.compare(folders, documents=documents, **given)
    if as_json:
        print_json(verdict)
        return
    measure, items = _MEASURES[verdict["measure"]]
    scores = [[each["space"], each["score"], _span(each)] for each in verdict["spaces"]]
    print_table([[f"{verdict['items']:,} {items}", measure, "95% interval"], *scores])
    typer.echo()
    tested = "p" in verdict["differences"][0]
    header = ["", "difference", "95% interval", *(["wins", "losses", "p"] if tested else [])]
    rows: list[list[Any]] = [header]
    for each in verdict["differences"]:
        counts = [each["wins"], each["losses"], f"{each['p']:.2g}"] if tested else []
        name = f"{each['space']} against {each['against']}"
        rows.append([name, f"{each['difference']:+.1f}", _span(each), *counts])
    print_table(rows)
    if tested:
        typer.echo(
            "\np is McNemar's, one-sided: a small p says that the first of the two is better."
        )


def _span(result: dict[str, Any]) -> str | None:
    return result["interval"] and "{:.1f} to {:.1f}".format(*result["interval"])
