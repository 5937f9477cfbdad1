"""`isogloss report`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.errors import InputError

logger = logging.getLogger(__name__)


def report(
    folder: options.SpaceFolder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML page to write.")],
    dictionary: Annotated[
        str | None, typer.Option(metavar="SRC:TGT=PATH", help="Test pairs to score.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="[default: as in the dictionary]")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="[default: as in the dictionary]")
    ] = None,
    map_words: Annotated[int, typer.Option(metavar="N", help="Source words on the map.")] = 600,
    encoding: options.Encodings = None,
) -> None:
    """Write one HTML page: scores, errors, hubs and a map of two languages.

    \b
    Example:
      isogloss report space --dictionary de:en=test.tsv --out report.html
    """
    from isogloss.text.lexicon import language_pair

    test = None
    if dictionary:
        [(key, test)] = options.dictionary_paths([dictionary])
        pair = language_pair(key)
        if (source or pair[0], target or pair[1]) != pair:
            raise InputError(f"--from and --to disagree with --dictionary {key}. Leave them out.")
        source, target = pair
    isogloss.write_report(
        isogloss.load(folder),
        out,
        test,
        source,
        target,
        map_words=map_words,
        encoding=options.encodings(encoding),
    )
    logger.info("Wrote %s", out)
