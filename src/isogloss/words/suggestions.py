"""What `translate` answers: a dictionary's entries, and then the guesses."""

from dataclasses import dataclass, replace

from isogloss.words.reasons import Ground, Reason

_LISTED = Reason(Ground.DICTIONARY)


@dataclass(frozen=True)
class Suggestion:
    """A translation or a neighbour. ``score`` is None for an entry or name that was not ranked.

    ``confidence`` is the chance that a dictionary would list it, where the space was calibrated.
    ``evidence`` says why it is made.
    """

    word: str
    score: float | None
    in_dictionary: bool = False
    confidence: float | None = None
    evidence: tuple[Reason, ...] = ()

    def has(self, ground: Ground) -> bool:
        return any(reason.ground is ground for reason in self.evidence)


def with_entries(guesses: list[Suggestion], entries: list[str]) -> list[Suggestion]:
    """Put a word's dictionary entries first, in the order of the ranking."""
    ranked = {each.word: each for each in guesses}
    listed = [ranked.get(word, Suggestion(word, None)) for word in entries]
    listed.sort(key=lambda each: float("inf") if each.score is None else -each.score)
    sure = [Suggestion(e.word, e.score, True, 1.0, (_LISTED, *e.evidence)) for e in listed]
    return sure + [each for each in guesses if each.word not in entries]


def as_variant(found: list[Suggestion], headword: str, chance: float | None) -> list[Suggestion]:
    """Turn a headword's answers into those of a word that is only spelled like it."""

    def doubted(each: Suggestion) -> Suggestion:
        if each.in_dictionary:
            return Suggestion(each.word, each.score, False, chance, (reason, *each.evidence[1:]))
        return replace(each, confidence=chance and each.confidence and chance * each.confidence)

    reason = Reason(Ground.VARIANT, headword)
    return list(map(doubted, found))
