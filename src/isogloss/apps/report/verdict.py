"""The report's first words: how far to trust the space, and on what evidence."""

from dataclasses import dataclass

from isogloss.apps.report.findings import Findings
from isogloss.formats.languages import shown_name
from isogloss.methods.auto.verdict import USELESS, grade
from isogloss.space.space import Space

_FEWEST_WORDS = 30  # A test with fewer says too little.


@dataclass(frozen=True)
class Verdict:
    """``useful`` is None where nothing was measured."""

    summary: str
    useful: bool | None
    basis: str = ""
    advice: str = ""


def judge(space: Space, found: Findings) -> Verdict:
    """A test set counts first, and then what the method measured. Training words never do."""
    made, pair = space.metadata, (found.source, found.target)
    verdicts = made.get("verdicts", {})
    advice = next((verdicts[code]["advice"] for code in pair if code in verdicts), "")
    stored = verdicts.get(found.source) if found.target == made.get("hub") else None
    score, words = made.get("held_out", {}).get(":".join(pair)), "dictionary words"
    if found.tested and found.score and len(found.score.results) >= _FEWEST_WORDS:
        score, words, stored = vars(found.score.all_words), "test words", None
    basis = score and (
        f"On {score['words']:,} {words} that it was not trained on, the first suggestion is right "
        f"for {score['p_at_1']:.0f}%, and one of the first five for {score['p_at_5']:.0f}%."
    )
    if stored:
        return Verdict(stored["summary"], stored["useful"], basis or "", advice)
    if score:
        return Verdict(grade(score["p_at_1"], *pair), score["p_at_1"] >= USELESS, basis, advice)
    return Verdict(
        f"It is not known how well the space translates {shown_name(found.source)} into "
        f"{shown_name(found.target)}.",
        None,
        f"That takes a test set of at least {_FEWEST_WORDS} words that it was not trained on.",
        advice,
    )
