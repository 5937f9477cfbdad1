"""`isogloss gloss`."""

import shutil
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import switch
from isogloss.cli.query import batches
from isogloss.cli.terminal import print_json
from isogloss.core.errors import InputError


def gloss(
    folder: options.SpaceFolder,
    source: options.Source,
    target: options.Target,
    texts: Annotated[list[str] | None, options.typed("[TEXT]...")] = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
    html: Annotated[bool, switch("--html", "Print a web page.")] = False,
) -> None:
    """Write a translation under each word of a sentence. A question mark follows a guess.

    \b
    Example:
      isogloss gloss space --from de --to en "Die Kinder gingen nach Hause."
    """
    from isogloss.tasks.gloss import layout
    from isogloss.tasks.gloss.glosser import Glosser

    if as_json and html:
        raise InputError("choose one of --json and --html")
    glossed = Glosser(isogloss.load(folder), source, target).stream(batches(texts, encoding))
    if html:
        for line in layout.as_html([glosses for _, glosses in glossed], source, target):
            typer.echo(line)
        return
    for number, (text, glosses) in enumerate(glossed):
        if as_json:
            print_json(layout.as_object(text, glosses))
        else:
            typer.echo("\n" * bool(number) + layout.as_text(glosses, shutil.get_terminal_size()[0]))
