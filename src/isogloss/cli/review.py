"""`isogloss review`."""

import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch

_BROWSER_START = 60  # Seconds.


def review(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A space or a project. [default: isogloss-project]"),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="The language to review.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="The language of its glosses.")
    ] = None,
    parallel: options.Parallel = None,
    corpus: Annotated[list[str] | None, setting("Text, for examples.", "LANG=PATH")] = None,
    dictionary: Annotated[
        list[str] | None, setting("The lexicon that exports add to.", "SRC:TGT=PATH")
    ] = None,
    project: Annotated[
        Path | None, setting("Where a space's project is kept. [default: DIR.review]", "DIR")
    ] = None,
    demo: Annotated[bool, switch("--demo", "Open on generated languages.")] = False,
    port: Annotated[int | None, setting("0 is any free one. [default: 8642, if free]")] = None,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the address.")] = False,
    encoding: options.Encodings = None,
    threads: options.Threads = None,
) -> None:
    """Review proposed entries in a web page. With no space, the page starts a project.

    \b
    Examples:
      isogloss review --demo
      isogloss review space --parallel wol=wol-usfm --parallel en=eng-usfm
    """

    def show(address: str) -> None:
        typer.echo(address)
        if sys.stdout.isatty() and not no_browser:
            # Some browsers keep the call until they close.
            threading.Thread(target=_browse, args=[address], daemon=True).start()

    isogloss.review(
        folder,
        source=source,
        target=target,
        corpora=options.corpus_paths(corpus),
        dictionaries=options.dictionary_paths(dictionary),
        parallel=options.parallel_paths(parallel),
        project=project,
        demo=demo,
        port=port,
        encoding=options.encodings(encoding),
        threads=threads,
        ready=show,
    )


def _browse(address: str) -> None:
    """On Linux every account can read a browser's command line, so a private file leads there."""
    import webbrowser

    if sys.platform != "linux":
        webbrowser.open(address)
        return
    # A sandboxed browser sees the home folder, but not /tmp.
    with tempfile.TemporaryDirectory(prefix="isogloss-", dir=Path.home()) as folder:
        page = Path(folder, "review.html")
        page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">')
        webbrowser.open(page.as_uri())
        time.sleep(_BROWSER_START)
