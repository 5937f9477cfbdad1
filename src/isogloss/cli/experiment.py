"""`isogloss experiment`."""

from pathlib import Path
from typing import Annotated

import typer

from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.core.errors import IsoglossError


def experiment(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The systems and the tests.")],
    out: Annotated[
        Path | None, setting("For the tables and steps. [default: FILE-results]", "DIR")
    ] = None,
    data: Annotated[
        Path | None, setting("Where the file's paths start. [default: its folder]", "DIR")
    ] = None,
    scheduler: Annotated[str | None, setting("Run on this Dask cluster.", "ADDRESS")] = None,
    threads: options.Threads = None,
    dry_run: Annotated[
        bool, switch("--dry-run", "Check the inputs and list the steps that are left.")
    ] = False,
) -> None:
    """Run a grid of languages, methods, settings and seeds, and write its tables.

    Finished steps are kept, so running the command again resumes it.

    \b
    Example:
      isogloss experiment examples/small.toml --data data --out results
    """
    from isogloss.research.experiments.run import MARKDOWN, plan, results_folder, run_experiment

    if dry_run:
        for step in plan(file, out, data)[2]:
            typer.echo(step.title)
        return
    cells = run_experiment(file, out, data=data, scheduler=scheduler, threads=threads)
    tables = results_folder(file, out) / MARKDOWN
    typer.echo(tables.read_text("utf-8"), nl=False)
    if failed := sum(bool(cell["error"]) for cell in cells):
        raise IsoglossError(
            f"{failed} of {len(cells)} cells failed; {tables} says why. "
            "Mend the cause and run the command again: only those are redone."
        )
