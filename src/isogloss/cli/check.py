"""`isogloss check`."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.terminal import print_json, print_table
from isogloss.cli.train import library_arguments, train

_COVERAGE = {
    "entries_in_vocabulary": "% of its words in the vocabulary",
    "vocabulary_in_dictionary": "% of the vocabulary that it lists",
    "tokens_in_dictionary": "% of the text that it lists",
}


def check(
    context: typer.Context,
    *,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Checked, not written.")] = None,
    as_json: options.AsJson = False,
    **_: Any,
) -> None:
    """Say what train would read, what looks wrong, and the time and memory to expect.

    It takes the options of train, and writes nothing.

    \b
    Example:
      isogloss check --corpus de=de.txt --corpus en=en.txt \\
        --dictionary de:en=pairs.tsv
    """
    found = isogloss.check(**library_arguments(context, "resume"))
    if as_json:
        print_json(found)
        return
    _print_corpora(found["corpora"])
    for pair, counts in found["parallel"].items():
        linked = counts["lines"] - counts["empty"] - counts["untranslated"] - counts["too_long"]
        typer.echo(f"Parallel text {pair}: {linked:,} of {counts['lines']:,} lines can be linked.")
    for code, name in found["pretrained"].items():
        typer.echo(f"Pretrained {code}: {name}. Its own words count as vocabulary below.")
    for title, key in (("Dictionary", "dictionaries"), ("Test set", "tests")):
        for dictionary in found[key]:
            _print_dictionary(title, dictionary)
    cost, count = found["estimate"], len(found["warnings"])
    typer.echo(
        f"\nTraining with {found['method']} will take roughly {_duration(cost['seconds'])} "
        f"(--threads {cost['threads']}) and {cost['memory_bytes'] / 1e9:.1f} GB of memory."
    )
    if found["pretrained"]:
        typer.echo("A model's first encoding adds some minutes. It is kept for later runs.")
    typer.echo(f"Likely problems: {count}; see the warnings." if count else "Nothing looks wrong.")


def _print_corpora(corpora: dict[str, Any]) -> None:
    sizes = ("sentences", "tokens", "types", "vocabulary")
    rows = [[code, *(each[size] for size in sizes)] for code, each in corpora.items()]
    print_table([["corpus", *sizes], *rows])
    for code, each in corpora.items():
        if each["commonest"]:
            typer.echo(f"Commonest in {code}: {' '.join(each['commonest'])}")
        typer.echo(f"Spelling of {code}: {_in_words(each['spelling'])}")


def _in_words(rule: str) -> str:
    """Explain a rule, which is in the notation of --spelling."""
    if rule == "plain":
        return "plain (punctuation is no letter, and no two letters count as one)"
    kinds: dict[str, list[str]] = {}
    for item in rule.split():
        if (len(item) == 2 and "a" in item) or item[::2] == "aa":
            kind = "signs that are letters"
        else:
            kind = "matched where need be" if "~" in item[1:] else "counted as the same"
        kinds.setdefault(kind, []).append(item)
    found = "; ".join(f"{kind}: {' '.join(items)}" for kind, items in kinds.items())
    return f"{found} (--spelling overrides this)"


def _print_dictionary(title: str, found: dict[str, Any]) -> None:
    typer.echo(
        f"\n{title} {':'.join(found['languages'])}, {found['name']}\n"
        f"{found['pairs']:,} pairs, {found['identical_pairs']:,} of them spelled alike. "
        f"{found['usable_pairs']:,} are in the vocabularies "
        f"({found['usable_pairs_if_reversed']:,} with the columns swapped)."
    )
    if found["examples"]:
        typer.echo("Such as: " + ", ".join(" = ".join(pair) for pair in found["examples"]))
    sides = found["coverage"]
    rows = [[label, *(side[key] for side in sides.values())] for key, label in _COVERAGE.items()]
    print_table([["", *sides], *rows])


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _with_options_of_train() -> inspect.Signature:
    """Typer reads a command's options from its signature, so the two commands cannot drift."""
    merged = inspect.signature(train).parameters | inspect.signature(check).parameters
    return inspect.Signature(
        [each.replace(kind=each.KEYWORD_ONLY) for name, each in merged.items() if name != "_"]
    )


check.__signature__ = _with_options_of_train()  # type: ignore[attr-defined]
