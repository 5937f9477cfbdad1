"""`isogloss classify fit` and `isogloss classify label`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import classifier_options as fitting
from isogloss.cli import options
from isogloss.cli.terminal import print_json
from isogloss.threads import limited_to

logger = logging.getLogger(__name__)

app = typer.Typer(no_args_is_help=True, help="Learn labels in one language, apply them in another.")


@app.command()
def fit(
    folder: options.SpaceFolder,
    train: fitting.Train,
    dev: fitting.Dev,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON file to save it in.")],
    centre: fitting.Centre = False,
    plain_mean: fitting.PlainMean = False,
    hidden: fitting.Hidden = "10",
    epochs: fitting.Epochs = None,
    seeds: fitting.Seeds = 5,
    seed: fitting.FirstSeed = 1,
    threads: options.Threads = None,
    segment: options.Segment = None,
    encoding: options.Encodings = None,
) -> None:
    """Fit a document classifier and save it.

    \b
    Example:
      isogloss classify fit space --train en=train.tsv --dev en=dev.tsv --out topics.json
    """
    from isogloss.tasks.classify.classifier import check_destination, fit_classifier
    from isogloss.tasks.classify.perceptron import Recipe
    from isogloss.tasks.classify.transfer import read_task

    check_destination(out)
    recipe = Recipe(fitting.layer_sizes(hidden), epochs, seeds, seed, centre, plain_mean)
    documents = fitting.by_key([train], "--train"), fitting.by_key([dev], "--dev")
    task = read_task(*documents, {}, options.encodings(encoding))
    segmenters = fitting.by_key(segment, "--segment", "LANG=zh")
    with limited_to(max(threads or 0, 0)):
        classifier = fit_classifier(isogloss.load(folder), task, recipe, segmenters)
    classifier.save(out)
    logger.info("Saved the classifier in %s. Dev accuracy %.1f.", out, classifier.dev_accuracy)


@app.command()
def label(
    folder: options.SpaceFolder,
    classifier: Annotated[Path, typer.Option(metavar="FILE", help="What `classify fit` saved.")],
    documents: Annotated[
        str,
        typer.Option(
            metavar="LANG=PATH",
            help="A folder of files, a table with a text column, or one document a line.",
        ),
    ],
    segment: options.Segment = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Print a label and its probability for each document.

    \b
    Example:
      isogloss classify label space --classifier topics.json --documents sw=articles/
    """
    from isogloss.formats.labelled.documents import read_unlabelled
    from isogloss.formats.sources import encoding_of
    from isogloss.formats.tables.write import delimited
    from isogloss.tasks.classify.classifier import load_classifier

    [(language, path)] = options.assignments([documents], "--documents", "sw=PATH")
    space, model = isogloss.load(folder), load_classifier(classifier)
    read = read_unlabelled(path, encoding=encoding_of(path, options.encodings(encoding)))
    segmenter = fitting.by_key(segment, "--segment", "LANG=zh").get(language)
    predictions = model.label(space, read, language, segmenter)
    header = ["document", "label", "probability"]
    rows = [
        [place, name, probability and round(probability, 4)]
        for place, (name, probability) in zip(read.places, predictions, strict=True)
    ]
    if as_json:
        for row in rows:
            print_json(dict(zip(header, row, strict=True)))
    else:
        typer.echo(delimited([header, *rows], "\t"), nl=False)
