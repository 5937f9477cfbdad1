"""`isogloss link`."""

from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options


def link(
    parallel: options.Parallel = None,
    dictionary: options.Dictionaries = None,
    space: Annotated[Path | None, options.setting("A space, as a prior.", "DIR")] = None,
    pretokenized: options.Pretokenized = False,
    segment: options.Segment = None,
    encoding: options.Encodings = None,
    threads: options.Threads = None,
) -> None:
    """Link the words of translated lines. Prints a line of i-j for each pair, counted from 0.

    Punctuation is counted only with --pretokenized.

    \b
    Example:
      isogloss link --parallel en=en.txt --parallel hu=hu.txt --pretokenized
    """
    lines = isogloss.link(
        options.parallel_paths(parallel),
        options.dictionary_paths(dictionary),
        space=space,
        pretokenized=pretokenized,
        segment=dict(options.assignments(segment, "--segment", "LANG=zh")),
        encoding=options.encodings(encoding),
        threads=threads,
    )
    typer.echo("\n".join(" ".join(f"{i}-{j}" for i, j in links) for links in lines))
