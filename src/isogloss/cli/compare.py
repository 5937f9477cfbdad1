"""`isogloss compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import classifier_options as fitting
from isogloss.cli import options
from isogloss.cli.evaluate_similarity import pairs_file
from isogloss.cli.options import setting
from isogloss.cli.terminal import print_json, print_table
from isogloss.errors import InputError

_MEASURES = {
    "p_at_1": ("P@1", "words"),
    "spearman": ("Spearman", "pairs"),
    "accuracy": ("accuracy", "documents"),
}


def compare(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR DIR...", help="Saved spaces, the baseline first.")
    ],
    dictionary: Annotated[str | None, setting("Compare translation.", "SRC:TGT=PATH")] = None,
    pairs: Annotated[str | None, setting("Compare word similarity.", "LANG[:LANG]=PATH")] = None,
    test: Annotated[str | None, setting("Compare classification.", "LANG=PATH")] = None,
    train: Annotated[
        str | None, setting("With --test: documents to learn from.", "LANG=PATH")
    ] = None,
    dev: Annotated[str | None, setting("With --test: to choose the epoch.", "LANG=PATH")] = None,
    centre: fitting.Centre = False,
    plain_mean: fitting.PlainMean = False,
    hidden: fitting.Hidden = "10",
    epochs: fitting.Epochs = None,
    seeds: fitting.Seeds = 5,
    retrieval: options.Retrieval = "csls",
    all_items: Annotated[
        bool, typer.Option("--all-items", help="Also words and pairs that a space does not cover.")
    ] = False,
    samples: Annotated[
        int, typer.Option(metavar="N", min=100, max=10**6, help="Bootstrap resamples.")
    ] = 2000,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Of the resamples and the first network.")
    ] = 1,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score spaces on the same test items, with bootstrap intervals and McNemar's test.

    \b
    Example:
      isogloss compare baseline space --dictionary de:en=test.tsv
    """
    from isogloss.evaluate import comparison
    from isogloss.tasks.classify.perceptron import Recipe
    from isogloss.tasks.classify.transfer import read_task
    from isogloss.text.lexicon import language_pair

    if len(set(folders)) < max(2, len(folders)):
        raise InputError("name two or more different spaces to compare")
    if sum(map(bool, (dictionary, pairs, test))) != 1 or not bool(test) == bool(train) == bool(dev):
        raise InputError("give one test: --dictionary, --pairs, or --test with --train and --dev")
    spaces = {str(folder): isogloss.load(folder) for folder in folders}
    reading = {"all_items": all_items, "encoding": options.encodings(encoding)}
    if dictionary:
        [(pair, path)] = options.dictionary_paths([dictionary])
        contest = comparison.translation_contest(
            spaces, path, language_pair(pair), retrieval=retrieval, **reading
        )
    elif pairs:
        codes, path = pairs_file(pairs)
        contest = comparison.similarity_contest(spaces, path, codes, **reading)
    else:
        task = read_task(
            fitting.by_key([str(train)], "--train"),
            fitting.by_key([str(dev)], "--dev"),
            fitting.by_key([str(test)], "--test"),
            reading["encoding"],
        )
        recipe = Recipe(fitting.layer_sizes(hidden), epochs, seeds, seed, centre, plain_mean)
        contest = comparison.classification_contest(spaces, task, recipe)
    (print_json if as_json else _show)(contest.judge(samples, seed))


def _show(verdict: dict[str, Any]) -> None:
    measure, items = _MEASURES[verdict["measure"]]
    scores = [[each["space"], each["score"], _span(each)] for each in verdict["spaces"]]
    print_table([[f"{verdict['items']:,} {items}", measure, "95% interval"], *scores])
    typer.echo()
    tested = "p" in verdict["differences"][0]
    header = ["", "difference", "95% interval", *(["wins", "losses", "p"] if tested else [])]
    rows: list[list[Any]] = [header]
    for each in verdict["differences"]:
        test = [each["wins"], each["losses"], f"{each['p']:.2g}"] if tested else []
        name = f"{each['space']} against {each['against']}"
        rows.append([name, f"{each['difference']:+.1f}", _span(each), *test])
    print_table(rows)
    if tested:
        typer.echo(
            "\np is McNemar's, one-sided: a small p says that the first of the two is better."
        )


def _span(result: dict[str, Any]) -> str | None:
    return result["interval"] and "{:.1f} to {:.1f}".format(*result["interval"])
