"""`isogloss demo`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli.options import setting

_SHOWN = 5


def demo(
    out: Annotated[Path | None, setting("Save the space here.", "DIR")] = None,
) -> None:
    """Train on two generated languages, and translate words that the dictionary lacks.

    \b
    Example:
      isogloss demo --out toy-space
    """
    from isogloss.apps.toy_languages import generate
    from isogloss.space.storage import SPACE

    if out:
        SPACE.check_output(out)
    data = generate()
    typer.echo("This text is generated. Toy is a made-up language with eight forms to a noun.")
    for code, sentences in data.corpora.items():
        typer.echo(f"  {code:>3}: {len(sentences):,} sentences, such as: {sentences[0]}")
    typer.echo(
        f"No sentence is paired with a translation. Dictionary: {len(data.dictionary)} pairs."
    )
    dictionaries = {"toy:en": data.dictionary}
    space = isogloss.train(data.corpora, dictionaries, out=out, dim=48, epochs=10, sample=0.01)

    for title, pairs in (
        ("Forms held out of the dictionary", data.held_out),
        ("Forms that are not in the text either", data.unseen),
    ):
        score = isogloss.evaluate_translation(space, pairs, "toy", "en")
        typer.echo(f"\n{title}: P@1 {score.all_words.p_at_1:.0f}% of {len(pairs)}")
        for result in score.results[:: len(pairs) // _SHOWN][:_SHOWN]:
            verdict = "right" if result.rank == 1 else f"wrong: {result.gold[0]}"
            typer.echo(f"  {result.word:<13} -> {result.prediction or '':<10} {verdict}")
    if out:
        folder, word = shlex.quote(str(out)), data.unseen[0][0]
        typer.echo(f"\nTry: isogloss translate {folder} --from toy --to en {word}")
