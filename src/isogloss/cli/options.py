"""Options that several commands share, and the reading of KEY=VALUE."""

from pathlib import Path
from typing import Annotated, Any

import typer

from isogloss.core.errors import InputError


def setting(text: str, metavar: str = "N") -> Any:
    return typer.Option(metavar=metavar, help=text)


def switch(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def typed(metavar: str) -> Any:
    return typer.Argument(metavar=metavar, help="Without any, one a line from standard input.")


SpaceFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A saved space.")]
Out = Annotated[Path, setting("The folder to save the space in.", "DIR")]
OutFile = Annotated[Path | None, setting("A file to write, in place of printing.", "FILE")]
AsJson = Annotated[bool, switch("--json", "Print JSON.")]
Retrieval = Annotated[str, setting("csls, nn (cosine) or isf (inverted softmax).", "RULE")]
Device = Annotated[str, setting("cpu, or a PyTorch device such as cuda.", "NAME")]
Corpora = Annotated[
    list[str] | None, setting("Text: a file, folder or pipe. Repeat as needed.", "LANG=PATH")
]
Parallel = Annotated[
    list[str] | None,
    setting("Translated lines: once for each side, or SRC:TGT=PATH for both.", "LANG=PATH"),
]
Interlinear = Annotated[
    list[str] | None,
    setting("Glossed text: flextext, ELAN or SFM. Repeat as needed.", "SRC:TGT=PATH"),
]
Pretrained = Annotated[
    list[str] | None,
    setting("Vectors, a space or a sentence-transformers model to build on.", "LANG=NAME"),
]
Dictionaries = Annotated[
    list[str] | None, setting("Translation pairs. Repeat as needed.", "SRC:TGT=PATH")
]
Exclude = Annotated[
    list[str] | None, setting("A test set whose source words are not trained on.", "SRC:TGT=PATH")
]
ExcludePairsOnly = Annotated[
    bool, switch("--exclude-pairs-only", "Exclude the test's pairs, not its words.")
]
Encodings = Annotated[
    list[str] | None,
    setting("The encoding of one input, or of all. [default: utf-8]", "[PATH=]NAME"),
]
KeepCase = Annotated[bool, switch("--keep-case", "Do not lower-case.")]
Pretokenized = Annotated[bool, switch("--pretokenized", "Split at spaces only.")]
Prefixed = Annotated[bool, switch("--prefixed", "Corpora mix languages, as in en_house it_casa.")]
Segment = Annotated[list[str] | None, setting("Find the words of unspaced text.", "LANG=zh|ja|icu")]
Spelling = Annotated[
    list[str] | None,
    setting(
        'Letters and equal spellings, such as "a\' ş=ș", or plain. [default: auto]', "LANG=RULE"
    ),
]
Threads = Annotated[int | None, setting("[default: every core]")]
Seed = Annotated[int | None, setting("[default: 1]")]
Source = Annotated[str, typer.Option("--from", metavar="LANG", help="The words' language.")]
Target = Annotated[str, typer.Option("--to", metavar="LANG", help="The language wanted.")]

Translate = Annotated[
    bool, typer.Option(help="Translate doubtful documents' words: slower, and more often right.")
]
CosineOnly = Annotated[bool, switch("--vectors-only", "Rank by cosine, without comparing words.")]
Distractors = Annotated[Path | None, setting("More documents to search among.", "PATH")]

# Of the commands that fit a document classifier.
Train = Annotated[
    list[str], setting("Labelled documents to learn from. Repeat for other languages.", "LANG=PATH")
]
Dev = Annotated[
    str | None, setting("Others, to check it on. [default: a fifth of --train]", "LANG=PATH")
]
Unlabelled = Annotated[
    list[str] | None, setting("Unlabelled text for it to teach itself on.", "LANG=PATH")
]
Hidden = Annotated[
    str | None, setting("Use the papers' network, with these hidden layers; 0 is none.", "N[,N]")
]
Epochs = Annotated[
    int | None, setting("Use that network. [default: 100,000 / the documents, from 10 to 500]")
]
Seeds = Annotated[int, setting("Networks to train, each from its own seed.")]
FirstSeed = Annotated[int, setting("The first seed.")]
Centre = Annotated[
    bool, typer.Option("--centre", "--center", help="Subtract each language's mean document.")
]
PlainMean = Annotated[
    bool, switch("--plain-mean", "Use that network, with every word at full weight.")
]

# The options that are written as KEY=VALUE.
_EXAMPLES = dict.fromkeys(
    ["train", "dev", "test", "documents", "vectors", "pretrained"], "en=PATH"
) | {
    "dictionary": "de:en=PATH",
    "features": "train=PATH",
    "pairs": "en=PATH or en:de=PATH",
    "segment": "LANG=zh",
    "spelling": "LANG=plain",
    "sentences": "de:en=PATH",
}


def arguments(context: typer.Context, *others: str) -> dict[str, Any]:
    """Return a command's options, but for ``others``, as keywords of its Python function."""
    return {
        name: _read(name, value)
        for name, value in context.params.items()
        if value not in (None, (), []) and name not in ("folder", "as_json", *others)
    }


def _read(name: str, value: Any) -> Any:
    match name:
        case "encoding":
            return encodings(value)
        case "hidden" if isinstance(value, str):
            return _layer_sizes(value)
        case "parallel":
            return parallel_paths(value)
        case "corpus":
            return corpus_paths(value)
        case "exclude" | "interlinear":
            return dictionary_paths(value, f"--{name}")
    if name not in _EXAMPLES:
        return value
    pairs = assignments([value] if isinstance(value, str) else value, f"--{name}", _EXAMPLES[name])
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"--{name} has the same name twice before '='. Give one for each.")
    return dict(pairs)


def _layer_sizes(hidden: str) -> tuple[int, ...]:
    try:
        return () if hidden == "0" else tuple(map(int, hidden.split(",")))
    except ValueError:
        raise InputError(f"cannot read --hidden {hidden}. Write it as --hidden 10,8") from None


def assignments(values: list[str] | None, option: str, example: str) -> list[tuple[str, str]]:
    """Split each KEY=VALUE at its first equals sign."""
    pairs = []
    for value in values or []:
        key, _, rest = value.partition("=")
        if not (key and rest):
            raise InputError(f"cannot read {option} {value}. Write it as {option} {example}")
        pairs.append((key, rest))
    return pairs


def parallel_paths(values: list[str] | None) -> list[tuple[str, Path]]:
    return [(key, Path(path)) for key, path in assignments(values, "--parallel", "lug=PATH")]


def corpus_paths(values: list[str] | None) -> dict[str, list[Path]]:
    corpora: dict[str, list[Path]] = {}
    for code, path in assignments(values, "--corpus", "de=PATH"):
        corpora.setdefault(code, []).append(Path(path))
    return corpora


def dictionary_paths(
    values: list[str] | None, option: str = "--dictionary"
) -> list[tuple[str, str]]:
    return assignments(values, option, "de:en=PATH")


def one_pair(value: str, option: str) -> tuple[str, str, str]:
    """Read SRC:TGT=PATH as the path and then its languages, in the order that verbs take them."""
    from isogloss.text.lexicon import language_pair

    [(pair, path)] = dictionary_paths([value], option)
    return path, *language_pair(pair)


def encodings(values: list[str] | None) -> Any:
    """Return one encoding for all inputs, or a mapping from paths to theirs."""
    parts = [value.rpartition("=") for value in values or ["utf-8"]]
    if all(path for path, _, _ in parts):
        return {path: name for path, _, name in parts}
    if len(parts) > 1:
        raise InputError(
            "give one --encoding NAME for all inputs, or --encoding PATH=NAME for each"
        )
    return parts[0][2]
