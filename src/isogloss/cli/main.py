"""Assembles the commands. Each imports the library only when it runs, so that help is quick."""

import errno
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from isogloss.cli import (
    align,
    analyse,
    check,
    classify,
    compare,
    demo,
    evaluate,
    experiment,
    gloss,
    link,
    proofread,
    query,
    review,
    search,
    spaces,
    stats,
    tag,
    train,
)
from isogloss.cli.terminal import Messages, show_task
from isogloss.core import progress
from isogloss.core.errors import IsoglossError
from isogloss.core.memory import return_freed_arrays
from isogloss.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(check.check)
app.command()(train.train)
app.command()(train.update)
app.command()(align.align)
app.command()(align.apply_map)
app.command()(link.link)
app.command()(query.translate)
app.command()(query.neighbours)
app.command()(analyse.analyse)
app.command()(query.induce)
app.command()(gloss.gloss)
app.command()(proofread.proofread)
app.command()(review.review)
app.command()(search.search)
app.command()(search.mine)
app.add_typer(evaluate.app, name="evaluate")
app.command()(spaces.report)
app.command()(compare.compare)
app.command()(experiment.experiment)
app.add_typer(classify.app, name="classify")
app.add_typer(tag.app, name="tag")
evaluate.app.command()(tag.tagging)
app.command()(stats.stats)
app.command()(spaces.export)
app.command()(spaces.info)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"isogloss {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Put the words of two or more languages in one vector space. Start with: isogloss demo"""
    logger = logging.getLogger("isogloss")
    logger.handlers = [Messages()]
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    if quiet:
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"  # Those of a pretrained model's library.
    else:
        context.with_resource(progress.listening(show_task))


def main() -> None:
    gc.set_threshold(2_000_000)  # Large dictionaries make millions of objects, and no cycles.
    return_freed_arrays()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would give a pipe its code page and its own line ends.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        try:
            app(prog_name="isogloss")
        finally:
            sys.stdout.flush()
    except IsoglossError as error:
        sys.exit(f"error: {error}")
    except MemoryError as error:
        remedy = "Give less input, or train a smaller space with --dim or --max-words."
        sys.exit(f"error: out of memory ({error}). {remedy}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE):
            raise
        # What is left in the buffer would fail once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"error: {error.filename or 'the output'} cannot be written: {error.strerror}.")
