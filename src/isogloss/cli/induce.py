"""`isogloss induce`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options

logger = logging.getLogger(__name__)


def induce(
    folder: options.SpaceFolder,
    source: Annotated[str, typer.Option("--from", metavar="LANG", help="The headwords' language.")],
    target: Annotated[str, typer.Option("--to", metavar="LANG", help="The language wanted.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help=".csv or .tsv. [default: standard output]")
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Translations for each word.")] = 5,
    min_count: Annotated[int, typer.Option(metavar="N", help="Leave out rarer words.")] = 0,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the surest entries.")
    ] = None,
    device: options.Device = "cpu",
) -> None:
    """Propose entries for the corpus words that the dictionary lacks, the surest first.

    \b
    Example:
      isogloss induce space --from de --to en --out new-entries.csv
    """
    from isogloss.formats.files import check_replaceable
    from isogloss.formats.tables.write import delimited, write_rows

    if out:
        check_replaceable(out, b"alternatives", "a list of proposed entries")
    space = isogloss.load(folder)
    entries = isogloss.induce(space, source, target, k=k, min_count=min_count, device=device)
    rows: list[list[object]] = [[source, target, "confidence", "score", "count", "alternatives"]]
    for each in entries[:limit]:
        confidence = None if each.confidence is None else round(each.confidence, 3)
        figures = confidence, round(each.score, 3), each.count
        rows.append([each.word, each.translation, *figures, ", ".join(each.alternatives)])
    if out is None:
        typer.echo(delimited(rows, "\t"), nl=False)
        return
    write_rows(rows, out)
    logger.info("Wrote %s entries to %s", f"{len(rows) - 1:,}", out)
