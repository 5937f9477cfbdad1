"""The commands of `isogloss evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.cli.terminal import print_json, print_table

app = typer.Typer(no_args_is_help=True, help="Score a space on test data.")

_COLUMNS = ("documents", "accuracy", "accuracy_sd", "macro_f1", "majority")

AnyFolder = Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A saved space.")]
Tests = Annotated[list[str], setting("Documents to score. Repeat as needed.", "LANG=PATH")]
EncoderName = Annotated[str | None, setting("A Hugging Face encoder in place of DIR.", "NAME")]
MaxTokens = Annotated[int | None, setting("How much the encoder reads. [default: 512]")]
Bfloat16 = Annotated[bool, switch("--bfloat16", "Run the encoder in 16 bits: faster on some CPUs.")]


@app.command()
def translation(
    context: typer.Context,
    folder: options.SpaceFolder,
    dictionary: Annotated[str, setting("The test pairs.", "SRC:TGT=PATH")],
    retrieval: options.Retrieval = "csls",
    by_kind: Annotated[
        bool, switch("--breakdown", "Also score by frequency, spelling and unseen words.")
    ] = False,
    words: Annotated[
        Path | None, setting("Write each word's result as TSV or .csv.", "FILE")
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
    test = options.one_pair(dictionary, "--dictionary")
    given = options.arguments(context, "dictionary", "by_kind")
    score = isogloss.evaluate_translation(isogloss.load(folder), *test, **given)
    scores = score.as_dict()
    groups = {name: vars(each) for name, each in score.breakdown().items() if by_kind}
    table = [
        ["", "words", "P@1", "P@5", "P@10", "MRR"],
        ["covered words", *vars(score.covered).values()],
        ["all words", *vars(score.all_words).values()],
        *([name, *group.values()] for name, group in groups.items()),
    ]
    notes = (
        f"Coverage {score.coverage:.1f}%. "
        f"{scores['identical']:.1f}% of the words translate to their own spelling.\n"
        f"P@1 by fastText's rule {scores['p_at_1_fasttext_rule']:.1f}, "
        f"by Joint_Align's {scores['p_at_1_joint_align_rule']:.1f}.\n"
    )
    _show(scores | ({"breakdown": groups} if by_kind else {}), as_json, table, notes)


@app.command()
def similarity(
    context: typer.Context,
    folder: options.SpaceFolder,
    pairs: Annotated[str, setting("Two words and a score on each line.", "LANG[:LANG]=PATH")],
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score word similarity, in one language or across two: Spearman's rho times 100.

    \b
    Example:
      isogloss evaluate similarity space --pairs en=wordsim353.tsv
    """
    given = options.arguments(context)
    [(codes, path)] = given.pop("pairs").items()
    space = isogloss.load(folder)
    scores = isogloss.evaluate_similarity(space, path, *codes.split(":", 1), **given).as_dict()
    table = [
        ["", "pairs", "Spearman"],
        ["known pairs", scores["known_pairs"], scores["spearman"]],
        ["all pairs", scores["pairs"], scores["spearman_all"]],
    ]
    _show(scores, as_json, table)


@app.command()
def retrieval(
    context: typer.Context,
    sentences: Annotated[str, setting("Sentences with their translations.", "SRC:TGT=PATH")],
    folder: AnyFolder = None,
    documents: options.Distractors = None,
    vectors_only: options.CosineOnly = False,
    encoder: EncoderName = None,
    max_tokens: MaxTokens = None,
    bfloat16: Bfloat16 = False,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score how often a search finds a sentence's own translation.

    \b
    Example:
      isogloss evaluate retrieval space --sentences lug:en=test.tsv --documents pool.txt
    """
    test = options.one_pair(sentences, "--sentences")
    given = options.arguments(context, "sentences", "documents")
    space = isogloss.load(folder) if folder else None
    scores = isogloss.evaluate_retrieval(space, *test, documents=documents, **given).as_dict()
    header = ["", "P@1", "P@5", "P@10", "MRR", "queries", "documents", "trained on"]
    figures = [value for key, value in scores.items() if key != "signature"]
    _show(scores, as_json, [header, [":".join(test[1:]), *figures]])


@app.command()
def glossing(
    folder: options.SpaceFolder,
    interlinear: Annotated[str, setting("A glossed text.", "SRC:TGT=PATH")],
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score the glosses of words and morphemes against a linguist's, as SIGMORPHON 2023 did.

    \b
    Example:
      isogloss evaluate glossing space --interlinear lez:en=test.sfm
    """
    test, names = options.one_pair(interlinear, "--interlinear"), options.encodings(encoding)
    scores = isogloss.evaluate_glossing(isogloss.load(folder), *test, encoding=names).as_dict()
    header = ["", "words", "morphemes", "90% sure", "of those right", "sentences", "trained on"]
    figures = [value for key, value in scores.items() if key != "signature"]
    _show(scores, as_json, [header, [":".join(test[1:]), *figures]])


@app.command()
def classification(
    context: typer.Context,
    train: options.Train,
    test: Tests,
    folder: AnyFolder = None,
    dev: options.Dev = None,
    corpus: options.Unlabelled = None,
    encoder: EncoderName = None,
    max_tokens: MaxTokens = None,
    bfloat16: Bfloat16 = False,
    features: Annotated[
        list[str] | None, setting("Document vectors in place of DIR.", "train|dev|LANG=PATH")
    ] = None,
    save_features: Annotated[
        Path | None, setting("Keep the document vectors, for --features.", "DIR")
    ] = None,
    centre: options.Centre = False,
    plain_mean: options.PlainMean = False,
    translate: options.Translate = True,
    hidden: options.Hidden = None,
    epochs: options.Epochs = None,
    seeds: options.Seeds = 5,
    seed: options.FirstSeed = 1,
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
    space = isogloss.load(folder) if folder else None
    given: dict[str, Any] = {"dev": None} | options.arguments(context)
    _show_accuracies(isogloss.evaluate_classification(space, **given).as_dict(), as_json)


@app.command("fine-tuning")
def fine_tuning(
    context: typer.Context,
    encoder: Annotated[str, setting("A Hugging Face encoder.", "NAME")],
    train: options.Train,
    dev: Annotated[str, setting("Others, to choose the best state.", "LANG=PATH")],
    test: Tests,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A space whose neighbours make the noise."),
    ] = None,
    corpus: options.Unlabelled = None,
    steps: Annotated[int, setting("Updates.")] = 2000,
    batch: Annotated[int, setting("Labelled texts in a step, and as many unlabelled.")] = 16,
    rate: Annotated[float, setting("The highest learning rate.", "X")] = 2e-5,
    layers: Annotated[int | None, setting("Train only the top layers. [default: all]")] = None,
    max_tokens: Annotated[int, setting("How much the encoder reads.")] = 256,
    seed: options.Seed = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a baseline: an encoder fine-tuned on labels and on unlabelled text.

    \b
    Example:
      isogloss evaluate fine-tuning space --encoder FacebookAI/xlm-roberta-base \\
        --train en=train.tsv --dev en=dev.tsv --corpus sw=sw.txt --test sw=test.tsv
    """
    space = isogloss.load(folder) if folder else None
    score = isogloss.evaluate_fine_tuning(space=space, **options.arguments(context))
    _show_accuracies(score.as_dict(), as_json)


def _show_accuracies(scores: dict[str, Any], as_json: bool) -> None:
    rows = [*scores["tests"].items(), *([("mean", scores)] if len(scores["tests"]) > 1 else [])]
    header = ["test", "documents", "accuracy", "sd", "macro-F1", "majority"]
    table = [header, *([name, *map(row.get, _COLUMNS)] for name, row in rows)]
    dev = scores["dev_accuracy"]
    _show(scores, as_json, table, "" if dev is None else f"Dev accuracy {dev:.1f}.\n")


def _show(scores: dict[str, Any], as_json: bool, table: list[Any], notes: str = "") -> None:
    if as_json:
        print_json(scores)
    else:
        print_table(table)
        typer.echo(f"\n{notes}{scores['signature']}")
