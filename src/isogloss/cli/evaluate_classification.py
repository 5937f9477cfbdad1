"""`isogloss evaluate classification`."""

from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import classifier_options as fitting
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table
from isogloss.threads import limited_to

_COLUMNS = ("documents", "accuracy", "accuracy_sd", "macro_f1", "majority")


def classification(
    train: fitting.Train,
    dev: fitting.Dev,
    test: Annotated[
        list[str], typer.Option(metavar="LANG=PATH", help="Documents to score. Repeat as needed.")
    ],
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A saved space.")] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Hugging Face encoder in place of DIR.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="How much the encoder reads. [default: 512]")
    ] = None,
    bfloat16: Annotated[
        bool, typer.Option("--bfloat16", help="Run the encoder in 16 bits: faster on recent CPUs.")
    ] = False,
    features: Annotated[
        list[str] | None,
        typer.Option(metavar="train|dev|LANG=PATH", help="Document vectors in place of DIR."),
    ] = None,
    save_features: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the document vectors, for --features.")
    ] = None,
    centre: fitting.Centre = False,
    plain_mean: fitting.PlainMean = False,
    hidden: fitting.Hidden = "10",
    epochs: fitting.Epochs = None,
    seeds: fitting.Seeds = 5,
    seed: fitting.FirstSeed = 1,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    segment: options.Segment = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Train a document classifier in one language and score it in others.

    \b
    Example:
      isogloss evaluate classification space \\
        --train en=train.tsv --dev en=dev.tsv --test sw=test.tsv
    """
    with limited_to(max(threads or 0, 0)):
        scores = isogloss.evaluate_classification(
            isogloss.load(folder) if folder else None,
            fitting.by_key([train], "--train"),
            fitting.by_key([dev], "--dev"),
            fitting.by_key(test, "--test"),
            encoder=encoder,
            features=fitting.by_key(features, "--features", "train=PATH") or None,
            save_features=save_features,
            hidden=fitting.layer_sizes(hidden),
            epochs=epochs,
            seeds=seeds,
            seed=seed,
            centre=centre,
            plain_mean=plain_mean,
            max_tokens=max_tokens,
            bfloat16=bfloat16,
            device=device,
            segment=fitting.by_key(segment, "--segment", "LANG=zh"),
            encoding=options.encodings(encoding),
        ).as_dict()
    if as_json:
        print_json(scores)
        return
    rows = [*scores["tests"].items(), *([("mean", scores)] if len(test) > 1 else [])]
    header = ["test", "documents", "accuracy", "sd", "macro-F1", "majority"]
    print_table([header, *([name, *map(row.get, _COLUMNS)] for name, row in rows)])
    typer.echo(f"\nDev accuracy {scores['dev_accuracy']:.1f}.\n{scores['signature']}")
