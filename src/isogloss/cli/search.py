"""`isogloss search` and `mine`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting
from isogloss.cli.query import batches
from isogloss.cli.terminal import print_json, print_rows, rounded
from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)

_SHOWN = 200  # Characters of a document, outside JSON.


def search(
    folder: options.SpaceFolder,
    source: Annotated[str, typer.Option("--from", metavar="LANG", help="The queries' language.")],
    target: Annotated[str, typer.Option("--to", metavar="LANG", help="The documents' language.")],
    queries: Annotated[list[str] | None, options.typed("[QUERY]...")] = None,
    documents: Annotated[
        Path | None, setting("One a line, a table with a text column, or a folder.", "PATH")
    ] = None,
    index: Annotated[
        Path | None, setting("Keep the documents' index here, or use the one kept.", "DIR")
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", min=1, help="Matches for each query.")] = 5,
    vectors_only: options.CosineOnly = False,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Find documents in one language for queries in another.

    \b
    Example:
      isogloss search space --from lug --to en --documents news.txt "omusujja gw'ensiri"
    """
    space = isogloss.load(folder)
    space[source]  # Fails before the documents are read.
    if documents:
        given = options.encodings(encoding)
        opened = isogloss.index_documents(space, documents, target, out=index, encoding=given)
    elif index:
        opened = isogloss.load_index(index)
    else:
        raise InputError("give --documents to search, or the --index that was made of them")
    isogloss.search(space, [], opened, source, target)  # Fails before any input is awaited.
    for batch in batches(queries, encoding, keep_empty=as_json):
        results = isogloss.search(
            space, batch, opened, source, target, k, vectors_only=vectors_only
        )
        for query, matches in zip(batch, results, strict=True):
            if as_json:
                print_json({"query": query, "matches": [_as_object(each) for each in matches]})
                continue
            typer.echo(query if matches else f"{query}\n  (cannot be read as {source})")
            for line, text, score, file in matches:
                shown = " ".join(text[:_SHOWN].split()) + "..." * (len(text) > _SHOWN)
                typer.echo(f"  {score:5.2f}  {file or line}: {shown}")


def mine(
    context: typer.Context,
    folder: options.SpaceFolder,
    documents: Annotated[list[str], setting("Sentences, one a line. Give two.", "LANG=PATH")],
    min_score: Annotated[
        float, setting("Leave out pairs that are less likely to be translations.", "P")
    ] = 0.5,
    out: Annotated[Path | None, setting(".xlsx, .csv or .tsv. [default: print]", "FILE")] = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the sentences of two piles that translate each other, for train --parallel.

    \b
    Example:
      isogloss mine space --documents lug=lug.txt --documents en=en.txt --out mined.tsv
    """
    from isogloss.tasks.search.mine import as_table

    given = options.arguments(context)
    pairs = isogloss.mine(isogloss.load(folder), **given)
    logger.info("Found %s pairs%s", f"{len(pairs):,}", f", and wrote them to {out}" if out else "")
    if as_json:
        for each in pairs:
            print_json(_as_object(each))
    elif not out:
        print_rows(as_table(pairs, *given["documents"]))


def _as_object(found: Any) -> dict[str, Any]:
    return {name: value for name, value in rounded(found._asdict()).items() if value is not None}
