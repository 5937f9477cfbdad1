"""What a held-out score means in plain words, and which input would raise it most."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from isogloss.core.errors import Message, Remedy
from isogloss.formats.languages import shown_name
from isogloss.methods.method import Run
from isogloss.space.space import Space
from isogloss.text.lexicon import lexicon_between

USELESS = 5.0
_GRADES = (
    (USELESS, "The model is of no use for translating {0} into {1}: its answers are near chance."),
    (20.0, "The model is weak from {0} into {1}: trust only its most confident answers."),
    (60.0, "The model gives useful suggestions from {0} into {1}, for a person to review."),
    (float("inf"), "The model translates {0} into {1} well."),
)
_ENOUGH_LINES, _ENOUGH_PAIRS, _ENOUGH_TOKENS = 5000, 3000, 500_000

Score = Mapping[str, float] | None


def grade(p_at_1: float, source: str, target: str) -> str:
    text = next(text for top, text in _GRADES if p_at_1 < top)
    return text.format(shown_name(source), shown_name(target))


class _Given(NamedTuple):
    lines: int
    pairs: int
    hub_tokens: int
    is_pretrained: bool


def verdict(run: Run, source: str, hub: str, score: Score) -> dict[str, Any]:
    lines = sum(each.counts()["lines"] for each in run.bitexts if source in each.pair)
    pairs, tokens = lexicon_between(run.lexicons, source, hub), run.texts[hub].corpus.tokens
    given = _Given(lines, len(pairs), len(tokens), hub in run.pretrained)
    found = _judge(source, hub, score, given)
    return found | {"advice": str(found["advice"])}  # It is saved with the space.


def verdict_of(space: Space, source: str, hub: str, score: Score) -> dict[str, Any]:
    """Judge a saved space anew. The verdict that it holds is only the command line's words."""
    inputs, tokens = space.metadata.get("inputs", {}), space.metadata.get("tokens", {})
    lines = sum(count for *pair, count in inputs.get("parallel", ()) if source in pair)
    pairs = len(lexicon_between(space.lexicons, source, hub))
    given = _Given(lines, pairs, tokens.get(hub, 0), hub in inputs.get("pretrained", ()))
    return _judge(source, hub, score, given)


def _judge(source: str, hub: str, score: Score, given: _Given) -> dict[str, Any]:
    lines, pairs = given.lines, given.pairs
    name = shown_name(source)
    if score:
        summary = grade(score["p_at_1"], source, hub)
    elif lines:
        summary = f"{name} was learned from parallel text, with no words to measure it on."
    else:
        summary = (
            f"For {name}, {'the dictionary is too small' if pairs else 'there is no dictionary'}"
            ", so there is no held-out score. It was aligned from words that are spelled alike: "
            "expect names, cognates and at best frequent words to translate."
        )
    useful = score["p_at_1"] >= USELESS if score else bool(lines)
    if score and not useful:
        summary += " Check that each row of the dictionary has a word and its own translation."
    helpful, remedies = _most_helpful(name, shown_name(hub), given, bool(score))
    advice = Message(f"What would help most: {helpful}.", *remedies)
    return {"summary": summary, "advice": advice, "useful": useful}


def _most_helpful(name: str, other: str, given: _Given, scored: bool) -> tuple[str, list[Remedy]]:
    """The order is that of the gains in docs/measurements.md."""
    if not given.lines:
        return "translated sentences; even a thousand make a difference", [Remedy.PARALLEL]
    if not scored:
        return "a dictionary of a few hundred common words, which also brings confidences", []
    if not given.is_pretrained and given.hub_tokens < _ENOUGH_TOKENS:
        return f"a pretrained model of {other}, or more {other} text", [Remedy.PRETRAINED]
    if given.lines < _ENOUGH_LINES:
        return f"more translated sentences than the {given.lines:,} given", []
    if not given.is_pretrained:
        return f"a pretrained model of {other}", [Remedy.PRETRAINED]
    if given.pairs < _ENOUGH_PAIRS:
        return f"more dictionary entries than the {given.pairs:,} given", []
    return f"more {name} text and translated sentences, on other subjects", []
