"""`isogloss link`."""

from pathlib import Path
from typing import Annotated

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import results


def link(
    parallel: options.Parallel = None,
    dictionary: options.Dictionaries = None,
    space: Annotated[Path | None, options.setting("A space, as a prior.", "DIR")] = None,
    out: options.OutFile = None,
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
    with results(out, "a file of links") as write:
        lines = isogloss.link(
            options.parallel_paths(parallel),
            options.dictionary_paths(dictionary),
            space=space,
            pretokenized=pretokenized,
            segment=dict(options.assignments(segment, "--segment", "LANG=zh")),
            encoding=options.encodings(encoding),
            threads=threads,
        )
        write("".join(" ".join(f"{i}-{j}" for i, j in links) + "\n" for links in lines))
