"""`isogloss tag fit`, `isogloss tag label` and `isogloss evaluate tagging`."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting
from isogloss.cli.terminal import print_json, print_table, results

logger = logging.getLogger(__name__)

app = typer.Typer(no_args_is_help=True, help="Learn tags in one language, apply them in another.")

_TRAIN = "Annotated sentences: CoNLL-U or token-tag columns. Repeat for the target's own."
Dev = Annotated[list[str] | None, setting("Annotated sentences to score it on.", "LANG=PATH")]
Scheme = Annotated[
    str | None, setting("plain, BIO, IOB1, BIOES, BILUO or BMES. [default: by the tags]", "NAME")
]


@app.command()
def fit(
    context: typer.Context,
    folder: options.SpaceFolder,
    train: Annotated[list[str], setting(_TRAIN, "LANG=PATH")],
    target: Annotated[str, typer.Option("--to", metavar="LANG", help="The language to tag.")],
    out: Annotated[Path, setting("The file to save it in.", "FILE")],
    dev: Dev = None,
    parallel: options.Parallel = None,
    corpus: options.Corpora = None,
    scheme: Scheme = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    encoding: options.Encodings = None,
) -> None:
    """Fit a tagger of parts of speech, names or any other tags, and save it.

    \b
    Example:
      isogloss tag fit space --train en=train.conllu --to lug --out pos.tagger \\
        --parallel lug=lug.txt --parallel en=en.txt --corpus lug=news.txt
    """
    tagger = isogloss.fit_tagger(isogloss.load(folder), **options.arguments(context))
    measure = "accuracy" if tagger.scheme == "plain" else "span F1"
    scores = (f" Dev {measure} in {code} {x:.1f}." for code, x in tagger.dev_scores.items())
    logger.info("Saved the tagger in %s.%s", out, "".join(scores))


@app.command()
def label(
    context: typer.Context,
    folder: options.SpaceFolder,
    tagger: Annotated[Path, setting("What `tag fit` saved.", "FILE")],
    documents: Annotated[str, setting("Text: a file, folder or pipe.", "LANG=PATH")],
    out: options.OutFile = None,
    pretokenized: options.Pretokenized = False,
    threads: options.Threads = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Tag each line of a text, and print CoNLL-U.

    \b
    Example:
      isogloss tag label space --tagger pos.tagger --documents lug=news.txt --out news.conllu
    """
    from isogloss.formats.tagged.write import as_conllu, conllu_column

    model = isogloss.load_tagger(tagger)
    column = conllu_column(model.tagset.tags, model.scheme)
    given = options.arguments(context, "tagger", "out")
    with results(out, "tagged text", given["documents"].values()) as write:
        for line in isogloss.label_tokens(isogloss.load(folder), model, **given):
            if as_json:
                shown = {"tokens": line.tokens, "tags": line.tags, "offsets": line.offsets}
                write(json.dumps(shown, ensure_ascii=False) + "\n")
            else:
                write(as_conllu(line, column))


def tagging(
    context: typer.Context,
    test: Annotated[str, setting("Annotated sentences to score.", "LANG=PATH")],
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A saved space.")] = None,
    tagger: Annotated[
        Path | None, setting("What `tag fit` saved, or else --train.", "FILE")
    ] = None,
    train: Annotated[list[str] | None, setting(_TRAIN, "LANG=PATH")] = None,
    dev: Annotated[
        str | None, setting("Others, on which --encoder chooses its best step.", "LANG=PATH")
    ] = None,
    parallel: options.Parallel = None,
    corpus: options.Corpora = None,
    encoder: Annotated[
        str | None, setting("A Hugging Face encoder in place of DIR, mapped by --parallel.", "NAME")
    ] = None,
    epochs: Annotated[int | None, setting("Of the encoder's tagger. [default: 40]")] = None,
    units: Annotated[int | None, setting("Of its LSTMs. [default: 384]")] = None,
    rate: Annotated[float | None, setting("Its learning rate. [default: 0.0001]", "X")] = None,
    seeds: Annotated[int | None, setting("Its runs. [default: 5]")] = None,
    pairs: Annotated[int | None, setting("Parallel lines to encode. [default: 30000]")] = None,
    scheme: Scheme = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a tagger: accuracy, or F1 of whole spans.

    \b
    Example:
      isogloss evaluate tagging space --tagger pos.tagger --test lug=test.conllu
    """
    space = isogloss.load(folder) if folder else None
    scores = isogloss.evaluate_tagging(space, **options.arguments(context)).as_dict()
    if as_json:
        print_json(scores)
        return
    rows = [[tag, *each.values()] for tag, each in scores["tags"].items()]
    if scores["f1"] is not None:
        spans = sum(row[-1] for row in rows)
        rows.append(["all spans", scores["precision"], scores["recall"], scores["f1"], spans])
    print_table([["", "precision", "recall", "F1", "count"], *rows])
    typer.echo(f"\nAccuracy {scores['accuracy']:.1f} on {scores['tokens']:,} tokens.")
    typer.echo(scores["signature"])
