"""Options of the commands that fit a document classifier."""

from typing import Annotated

import typer

from isogloss.cli.options import assignments
from isogloss.errors import InputError

Train = Annotated[str, typer.Option(metavar="LANG=PATH", help="Labelled documents to learn from.")]
Dev = Annotated[str, typer.Option(metavar="LANG=PATH", help="Others, to choose the best epoch.")]
Hidden = Annotated[
    str, typer.Option(metavar="N[,N]", help="Units in each hidden layer; 0 is none.")
]
Epochs = Annotated[
    int | None,
    typer.Option(metavar="N", help="[default: 100,000 / the training documents, from 10 to 500]"),
]
Seeds = Annotated[int, typer.Option(metavar="N", help="Networks to train, each from its own seed.")]
FirstSeed = Annotated[int, typer.Option(metavar="N", help="The first seed.")]
Centre = Annotated[
    bool, typer.Option("--centre", "--center", help="Subtract each language's mean document.")
]
PlainMean = Annotated[
    bool, typer.Option("--plain-mean", help="Give frequent words full weight, as the papers do.")
]


def by_key(values: list[str] | None, option: str, example: str = "en=PATH") -> dict[str, str]:
    pairs = assignments(values, option, example)
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"{option} has the same name twice before '='. Give one file for each.")
    return dict(pairs)


def layer_sizes(hidden: str) -> tuple[int, ...]:
    try:
        return () if hidden == "0" else tuple(map(int, hidden.split(",")))
    except ValueError:
        raise InputError(f"cannot read --hidden {hidden}. Write it as --hidden 10,8") from None
