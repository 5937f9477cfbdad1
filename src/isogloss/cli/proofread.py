"""`isogloss proofread`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting
from isogloss.cli.terminal import print_json

if TYPE_CHECKING:
    from isogloss.tasks.proofread.finding import Proofreading

logger = logging.getLogger(__name__)

_SHOWN = 10  # Of each kind.


def proofread(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A space, which helps with a short text.")
    ] = None,
    parallel: options.Parallel = None,
    terms: Annotated[
        Path | None, setting("Key terms, one a line. [default: chosen from the text]", "PATH")
    ] = None,
    out: Annotated[Path | None, setting("A report: .html or .xlsx.", "FILE")] = None,
    keep: Annotated[
        Path | None, setting("The pairs with no serious finding: .tsv or .csv.", "FILE")
    ] = None,
    segment: options.Segment = None,
    encoding: options.Encodings = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Check the first language against the second: what is missing, misspelled or different.

    \b
    Examples:
      isogloss proofread --parallel swh=draft/ --parallel en=web/ --out report.html
      isogloss proofread --parallel lug=lug.txt --parallel en=en.txt --keep clean.tsv
    """
    given = options.arguments(context, "parallel")
    result = isogloss.proofread(options.parallel_paths(parallel), space=folder, **given)
    if as_json:
        for each in result:
            fields = {name: getattr(each, name) for name in ("kind", "place", "score", "words")}
            fields |= {"score": round(each.score, 6), "message": each.message}
            print_json(fields | {"line": each.line, "other_places": each.other_places})
    else:
        _summarise(result, 0 if out or keep else _SHOWN)
    if out:
        logger.info("Wrote the report to %s", out)
    if keep:
        logger.info("Kept %s of %s pairs in %s", f"{result.sound:,}", f"{result.lines:,}", keep)


def _summarise(result: "Proofreading", shown: int) -> None:
    from isogloss.tasks.proofread.finding import named
    from isogloss.tasks.proofread.report import TITLES

    for kind, title in TITLES.items():
        typer.echo(f"{title}: {result.counts[kind]:,}")
        for each in result.of_kind(kind)[:shown]:
            typer.echo(f"  {each.score:.2f}  {named(each.place)}: {each.message}")
    if shown and max(result.counts.values()) > shown:
        logger.info("These are the surest. For all, give --out report.html or --json.")
