"""`isogloss evaluate translation`."""

from pathlib import Path
from typing import Annotated

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table


def translation(
    folder: options.SpaceFolder,
    dictionary: Annotated[str, typer.Option(metavar="SRC:TGT=PATH", help="The test pairs.")],
    retrieval: options.Retrieval = "csls",
    by_kind: Annotated[
        bool,
        typer.Option("--breakdown", help="Also score by frequency, spelling and unseen words."),
    ] = False,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each word's result as TSV or .csv.")
    ] = None,
    device: options.Device = "cpu",
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score word translation by the vectors alone: P@1, P@5, P@10 and MRR.

    \b
    Example:
      isogloss evaluate translation space --dictionary de:en=test.tsv
    """
    from isogloss.evaluate.breakdown import breakdown, check_destination, write_words
    from isogloss.text.lexicon import language_pair

    [(pair, path)] = options.dictionary_paths([dictionary])
    if words:
        check_destination(words)
    score = isogloss.evaluate_translation(
        isogloss.load(folder),
        path,
        *language_pair(pair),
        retrieval=retrieval,
        encoding=options.encodings(encoding),
        device=device,
    )
    scores = score.as_dict()
    groups = {name: vars(each) for name, each in breakdown(score.results).items() if by_kind}
    if words:
        write_words(score.results, words)
    if as_json:
        print_json(scores | ({"breakdown": groups} if by_kind else {}))
        return
    print_table(
        [
            ["", "words", "P@1", "P@5", "P@10", "MRR"],
            ["covered words", *vars(score.covered).values()],
            ["all words", *vars(score.all_words).values()],
            *([name, *group.values()] for name, group in groups.items()),
        ]
    )
    typer.echo(
        f"\nCoverage {score.coverage:.1f}%. "
        f"{scores['identical']:.1f}% of the words translate to their own spelling.\n"
        f"P@1 by fastText's rule {scores['p_at_1_fasttext_rule']:.1f}, "
        f"by Joint_Align's {scores['p_at_1_joint_align_rule']:.1f}.\n{score.signature}"
    )
