"""`isogloss gloss`."""

import logging
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.cli.query import batches
from isogloss.cli.terminal import print_json
from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)


def gloss(
    folder: options.SpaceFolder,
    source: options.Source,
    target: options.Target,
    texts: Annotated[list[str] | None, options.typed("[TEXT]...")] = None,
    documents: Annotated[
        list[Path] | None, setting("A whole text, in any format of a corpus.", "PATH")
    ] = None,
    out: Annotated[
        Path | None, setting("Write .flextext, .eaf, .sfm, .html or .xlsx.", "FILE")
    ] = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
    html: Annotated[bool, switch("--html", "Print a web page.")] = False,
) -> None:
    """Write a gloss under each word of a sentence or a text. A question mark follows a guess.

    \b
    Example:
      isogloss gloss space --from de --to en "Die Kinder gingen nach Hause."
      isogloss gloss space --from lez --to en --documents new.eaf --out glossed.eaf
    """
    from isogloss.formats.field.interlinear import page
    from isogloss.formats.field.interlinear.read import read_text
    from isogloss.formats.sources import Source
    from isogloss.tasks.gloss import layout
    from isogloss.tasks.gloss.glosser import Glosser
    from isogloss.tasks.gloss.record import Gloss

    if sum([as_json, html, bool(out)]) > 1:
        raise InputError("choose one of --json, --html and --out")
    if texts and documents:
        raise InputError("give either sentences or --documents")
    space, names = isogloss.load(folder), options.encodings(encoding)
    if out:
        typed = (line.split() for lines in batches(texts, encoding) for line in lines)
        isogloss.gloss_documents(space, documents or typed, source, target, out=out, encoding=names)
        logger.info("Wrote %s", out)
        return
    glosser = Glosser(space, source, target)
    glossed: Iterable[tuple[str, str, list[Gloss]]]
    if documents:
        given = Source.of(documents, names, "the documents")
        found = glosser.sentences(read_text(given, glosser.pair)[1], str(documents[0]))
        if html:
            for line in page.lines((each for each, _ in found), glosser.pair):
                typer.echo(line)
            return
        glossed = ((each.reference, each.line, glosses) for each, glosses in found)
    else:
        glossed = (("", *each) for each in glosser.stream(batches(texts, encoding)))
    if html:
        for line in layout.as_html([glosses for _, _, glosses in glossed], source, target):
            typer.echo(line)
        return
    for number, (reference, text, glosses) in enumerate(glossed):
        if as_json:
            print_json(
                layout.as_object(text, glosses) | ({"reference": reference} if documents else {})
            )
        else:
            lines = layout.as_text(glosses, shutil.get_terminal_size()[0])
            typer.echo("\n" * bool(number) + f"{reference}\n" * bool(reference) + lines)
