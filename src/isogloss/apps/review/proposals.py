"""The entries that `induce` proposes, as the cards of a new queue."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from isogloss.apps.review import queue
from isogloss.apps.review.queue import Proposal
from isogloss.space.space import Space
from isogloss.tasks.induce.entry import Entry, Form
from isogloss.tasks.induce.lexemes import Lexemes
from isogloss.tasks.induce.propose import entries_of, with_categories
from isogloss.text.lexicon import LanguagePair


class Proposed(NamedTuple):
    """``bases`` has the base forms of the translations, for later suggestions to agree with."""

    cards: list[Proposal]
    bases: dict[str, str]


def propose(space: Space, pair: LanguagePair, capitals: Sequence[Mapping[str, str]]) -> Proposed:
    """Give every word that the dictionary lacks a card, down to those seen once."""
    min_count, spell = int(space[pair[0]].counts is not None), space[pair[0]].spell
    lexemes = Lexemes(space, pair, min_count, 1, "cpu")
    entries = with_categories(entries_of(space, pair, lexemes, 1, min_count), space, pair, None)
    cards: dict[str, Proposal] = {}
    placed: set[str] = set()
    for each in [*entries, *_without_evidence(lexemes)]:
        spelled = {spell(word): (word, count) for word, count in each.forms}
        forms = [
            queue.Form(spelling, capitals[0].get(word, word), count)
            for spelling, (word, count) in spelled.items()
            if spelling not in placed
        ]
        # Two lexemes may have been given the same headword.
        heads = (capitals[0].get(each.word, each.word), *(form.word for form in forms))
        if not forms or not (word := next((w for w in heads if spell(w) not in cards), "")):
            continue
        placed.update(spelled)
        trust = 1.0
        if each.confidence and each.kind == "lexeme" and not lexemes.meanings.is_linked:
            trust = each.confidence / lexemes.meanings.of(list(spelled))[0].chance
        suggestion = capitals[1].get(each.translation, each.translation)
        guesses = suggestion, each.confidence, trust, each.kind, each.part_of_speech
        cards[spell(word)] = Proposal(word, spell(word), forms, *guesses)
    by_count = sorted(cards.values(), key=lambda each: -sum(f.tokens or 0 for f in each.forms))
    return Proposed(by_count, lexemes.meanings.bases)


def _without_evidence(lexemes: Lexemes) -> Iterator[Entry]:
    """A person may know a word for which there is no suggestion."""
    for word, count in lexemes.counts.items():
        if word not in lexemes.known.senses and any(map(str.isalpha, word)):
            yield Entry(word, count, "", None, 0.0, (), forms=(Form(word, count),))
