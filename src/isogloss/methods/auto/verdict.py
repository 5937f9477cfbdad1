"""What a held-out score means in plain words, and which input would raise it most."""

from collections.abc import Mapping
from typing import Any

from isogloss.formats.languages import shown_name
from isogloss.methods.method import Run
from isogloss.text.lexicon import lexicon_between

USELESS = 5.0
_GRADES = (
    (USELESS, "The space is of no use for translating {0} into {1}: its answers are near chance."),
    (20.0, "The space is weak from {0} into {1}: trust only its most confident answers."),
    (60.0, "The space gives useful suggestions from {0} into {1}, for a person to review."),
    (float("inf"), "The space translates {0} into {1} well."),
)
_ENOUGH_LINES, _ENOUGH_PAIRS, _ENOUGH_TOKENS = 5000, 3000, 500_000


def grade(p_at_1: float, source: str, target: str) -> str:
    text = next(text for top, text in _GRADES if p_at_1 < top)
    return text.format(shown_name(source), shown_name(target))


def verdict(run: Run, source: str, hub: str, score: Mapping[str, float] | None) -> dict[str, Any]:
    lines = sum(each.counts()["lines"] for each in run.bitexts if source in each.pair)
    pairs = len(lexicon_between(run.lexicons, source, hub))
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
    advice = f"What would help most: {_most_helpful(run, source, hub, lines, pairs, bool(score))}."
    if score and not useful:
        advice = (
            f"Check that each row of the dictionary has a word and its own translation. {advice}"
        )
    return {"summary": summary, "advice": advice, "useful": useful}


def _most_helpful(run: Run, source: str, hub: str, lines: int, pairs: int, scored: bool) -> str:
    """The order is that of the gains in docs/measurements.md."""
    other = shown_name(hub)
    if not lines:
        return "translated sentences (--parallel); even a thousand make a difference"
    if not scored:
        return "a dictionary of a few hundred common words, which also brings confidences"
    if hub not in run.pretrained and len(run.texts[hub].corpus.tokens) < _ENOUGH_TOKENS:
        return f"a pretrained model of {other} (--pretrained), or more {other} text"
    if lines < _ENOUGH_LINES:
        return f"more translated sentences than the {lines:,} given"
    if hub not in run.pretrained:
        return f"a pretrained model of {other} (--pretrained)"
    if pairs < _ENOUGH_PAIRS:
        return f"more dictionary entries than the {pairs:,} given"
    return f"more {shown_name(source)} text and translated sentences, on other subjects"
