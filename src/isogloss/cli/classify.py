"""`isogloss classify fit` and `isogloss classify label`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting
from isogloss.cli.terminal import print_json, print_rows

logger = logging.getLogger(__name__)

app = typer.Typer(no_args_is_help=True, help="Learn labels in one language, apply them in another.")


@app.command()
def fit(
    context: typer.Context,
    folder: options.SpaceFolder,
    train: options.Train,
    out: Annotated[Path, setting("The JSON file to save it in.", "FILE")],
    dev: options.Dev = None,
    corpus: options.Unlabelled = None,
    centre: options.Centre = False,
    plain_mean: options.PlainMean = False,
    hidden: options.Hidden = None,
    epochs: options.Epochs = None,
    seeds: options.Seeds = 5,
    seed: options.FirstSeed = 1,
    threads: options.Threads = None,
    segment: options.Segment = None,
    encoding: options.Encodings = None,
) -> None:
    """Fit a document classifier and save it.

    \b
    Example:
      isogloss classify fit space --train en=train.tsv --corpus sw=sw.txt --out topics.json
    """
    classifier = isogloss.fit_classifier(isogloss.load(folder), **options.arguments(context))
    logger.info("Saved the classifier in %s.", out)
    if classifier.dev_accuracy is not None:
        logger.info(
            "%s accuracy %.1f. The largest class has %.1f.",
            *("Dev" if dev else "Held-out", classifier.dev_accuracy, classifier.majority),
        )


@app.command()
def label(
    context: typer.Context,
    folder: options.SpaceFolder,
    classifier: Annotated[Path, setting("What `classify fit` saved.", "FILE")],
    documents: Annotated[
        str,
        setting(
            "A folder of files, a table with a text column, or one document a line.", "LANG=PATH"
        ),
    ],
    translate: options.Translate = True,
    segment: options.Segment = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Print each document's label, and the chance that it is right where that is known.

    \b
    Example:
      isogloss classify label space --classifier topics.json --documents sw=articles/
    """
    predictions = isogloss.label_documents(isogloss.load(folder), **options.arguments(context))
    shown = [
        each._replace(probability=each.probability and round(each.probability, 4))
        for each in predictions
    ]
    if as_json:
        for each in shown:
            print_json(each._asdict())
    else:
        print_rows([shown[0]._fields, *shown])
