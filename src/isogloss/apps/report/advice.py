"""Why a score may mislead, or a result be poor, and what to try."""

from collections.abc import Iterator

from isogloss.apps.report.findings import Findings
from isogloss.formats.languages import shown_name
from isogloss.inputs.diagnosis import FEW_TOKENS, too_little
from isogloss.space.space import Space

_AMPLE_PAIRS = 2000


def advise(space: Space, found: Findings) -> list[str]:
    return [*_on_scores(found), *_on_causes(space, found)]


def _on_scores(found: Findings) -> Iterator[str]:
    if not (found.tested and found.score):
        yield (
            "No test set was given. To see the errors on words that the model was not taught, "
            f"train with --exclude {found.source}:{found.target}=FILE, and give that file to "
            "report as --dictionary."
        )
        return
    results, covered = found.score.results, found.score.covered
    if left_out := len(found.score.trained_on):
        yield (
            f"{left_out:,} of the {left_out + len(results):,} test words are in the training "
            "dictionary, and are left out of the scores. To score them, train with --exclude."
        )
    if results and found.score.coverage < 70:
        yield (
            f"Only {found.score.coverage:.0f}% of the test words are covered: the others, or their "
            "translations, are rare in the text or absent. Add text on the test set's subjects."
        )
    alike = sum(each.covered and each.identical for each in results)
    if alike * 10 > covered.words:
        yield (
            f"{alike / covered.words:.0%} of the covered test words translate to their own "
            "spelling, so copying the word would score that much."
        )
    if covered.p_at_1 is not None and covered.p_at_10 is not None:
        if covered.p_at_10 > covered.p_at_1 + 15:
            yield (
                f"A listed translation comes first for {covered.p_at_1:.0f}% of the covered words, "
                f"and among the first ten for {covered.p_at_10:.0f}%. Read past the first "
                "suggestion."
            )
        frequent, rare = (list(found.bands.values())[end].p_at_1 or 0 for end in (0, -1))
        if frequent > rare + 20:
            yield (
                f"Accuracy falls from {frequent:.0f}% for the most frequent words to {rare:.0f}% "
                f"for the rarest. Rare words need more {shown_name(found.source)} text."
            )


def _on_causes(space: Space, found: Findings) -> Iterator[str]:
    inputs = space.metadata.get("inputs", {})
    for code in (found.source, found.target):
        counts = None if code in inputs.get("pretrained", {}) else space[code].counts
        if counts is not None and not counts.any():
            yield (
                f"The space saw no {shown_name(code)} text. It can translate only forms of the "
                "dictionary's words, and ranks by frequency mean nothing. Add text."
            )
        elif counts is not None and counts.sum() < FEW_TOKENS:
            yield too_little(f"The {shown_name(code)} text", counts.sum())
    if found.usable_pairs < _AMPLE_PAIRS and not inputs.get("parallel"):
        yield (
            f"Only {found.usable_pairs:,} dictionary pairs join the two vocabularies. Some "
            "thousands of frequent words work best."
        )
    word, _, share = max(found.hubs.words, key=lambda hub: hub[2])
    if share > max(20, 0.02 * found.hubs.queries):
        yield (
            f"“{word}” is the first answer for {share:,} of {found.hubs.queries:,} words. "
            "Many vectors are nearly alike: add text, or train for more --epochs."
        )
