"""A lexeme's sentences, in all its forms, and the count of each way that they translate it."""

import re
from collections import Counter
from typing import Any

from isogloss.apps.review import concordance, queue
from isogloss.apps.review.concordance import Hit
from isogloss.apps.review.project import Project

_QUOTED = re.compile('["“„«]([^"]+)["”“»]').fullmatch


def look_up(
    project: Project, word: str, side: int, rendering: str | None, offset: int
) -> dict[str, Any]:
    """List all the sentences, or those of one ``rendering``. Quotation marks ask for one form.

    What is not found is sought without its accents, and then in the other language.
    """
    advisor, exact = project.advisor, _QUOTED(word)
    word = exact[1] if exact else word
    for own, loose in (side, False), (1 - side, False), (side, True), (1 - side, True):
        family, words = advisor.trained.families[own], advisor.languages[own].tokenizer(word)
        words = [*map(family.nearest, words)] if loose else words
        if found := _hits(project, words, own, bool(exact)):
            word, side = " ".join(words) if loose else word, own
            break
    if not exact:
        found = concordance.by_lexeme(found, lambda words: _lemmas(project, words, 1 - side))
    with project.database.transaction() as tables:
        card = None if side or exact else queue.find(tables, word, advisor.languages[0].spell(word))
    suggestions = advisor.for_cards([card])[0] if card else advisor.suggestions(word, side)
    chosen = [hit for hit in found if rendering in (None, hit.rendering)]
    return {
        "word": word,
        "side": side,
        "uses": len(found),
        "forms": Counter(hit.form for hit in found).most_common(),
        "capped": len(found) >= concordance.MAX_COUNTED,
        "renderings": concordance.renderings(found),
        "suggestions": [each._asdict() for each in suggestions],
        "sentences": [
            concordance.shown(hit, advisor.languages)
            for hit in chosen[offset : offset + concordance.PAGE]
        ],
        "more": len(chosen) > offset + concordance.PAGE,
    }


def _hits(project: Project, words: list[str], side: int, exact: bool) -> list[Hit]:
    family = project.advisor.trained.families[side]
    forms = family.forms if side else lambda word: _forms(project, word)
    wanted = [{word} if exact else family.with_compounds(forms(word)) for word in words]
    with project.database.transaction() as tables:
        return concordance.hits(tables, side, wanted)


def _forms(project: Project, word: str) -> list[str]:
    """The cards say what a lexeme's forms are. The morphology adds those that are on none."""
    advisor = project.advisor
    spell = advisor.languages[0].spell
    with project.database.transaction() as tables:
        card = queue.find(tables, word, word)
        head = _lemma(card) if card else word
        cards = [card, queue.named(tables, head, head), *queue.filed_under(tables, head)]
    own = [spell(form) for each in filter(None, cards) for form, _ in each["forms"]]
    alike = advisor.trained.families[0].forms(head)
    with project.database.transaction() as tables:
        placed = queue.cards_of(tables, alike)
    senses = advisor.trained.known.senses
    is_apart = card is not None and head not in senses  # Then a listed word is another lexeme.
    others = (each for each in alike if each not in placed and not (is_apart and each in senses))
    return [word, head, *own, *others]


def _lemma(card: queue.Row) -> str:
    return card["lemma"] if card["lemma"] and card["state"] == "accepted" else card["spelling"]


def _lemmas(project: Project, words: list[str], side: int) -> list[str]:
    lemmas = project.advisor.trained.families[side].lemmas(words)
    if side:
        return lemmas
    with project.database.transaction() as tables:
        cards = {word: queue.find(tables, word, word) for word in set(words)}
    return [_lemma(c) if (c := cards[w]) else own for w, own in zip(words, lemmas, strict=True)]
