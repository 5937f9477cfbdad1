"""All that bears on the decision about one lexeme."""

from collections.abc import Sequence
from typing import Any

from isogloss.apps.review import concordance, decisions, journal, queue
from isogloss.apps.review.decisions import OF_ANOTHER, Decision
from isogloss.apps.review.project import Project
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Accepted

_EXAMPLES_READ = 400
_FORMS_SOUGHT = 60
_HISTORY = "state", "translation", "note", "made"


def card(project: Project, word: str) -> dict[str, Any]:
    """Return the card that has this word. One that no card has gets a blank one."""
    advisor, known = project.advisor, project.advisor.trained.known
    source, target = advisor.languages
    with project.database.transaction() as tables:
        spelling = source.spell(word)
        row = queue.find(tables, word, spelling) or decisions.blank(spelling or word)
        if row["state"] == queue.JOINED:
            row = decisions.blank(row["word"]) | {"revision": row["revision"]}
        decided = decisions.decided(tables, row["word"])
        history = journal.history(tables, "entry", row["word"])
        sought = [row["word"], *(form for form, _ in row["forms"][:_FORMS_SOUGHT])]
        forms = [source.tokenizer(form) for form in sought]
        phrase = [set(place) for place in zip(*forms, strict=False)]
        found = concordance.hits(tables, 0, phrase, _EXAMPLES_READ)
    [suggestions] = advisor.for_cards([row])
    places = {advisor.trained.meaning(e.word): at for at, e in reversed([*enumerate(suggestions)])}

    def bears_out(hit: concordance.Hit) -> int | None:
        return places.get(advisor.trained.meaning(hit.rendering)) if hit.rendering else None

    known.analyse(hit.rendering for hit in found if hit.rendering)
    examples = [
        concordance.shown(hit, advisor.languages) | {"suggestion": bears_out(hit)}
        for hit in concordance.examples(found, bears_out)
    ]
    filed = ""
    if decided.state == "accepted" and not (decided.kind or decided.headword):
        first = Accepted(row["word"], decisions.senses(decided.translation)[0])
        filed = next(each.word * bool(each.forms) for each in advisor.trained.filer.filed([first]))
    return row | {
        "suggestions": [each._asdict() for each in suggestions],
        "listed": known.senses.get(source.spell(row["word"]), []),
        "retired": [*map(target.spell, decided.retired)],
        "filed_under": filed,
        "examples": examples,
        "history": [{key: each[key] for key in _HISTORY} for each in history],
    }


def entry(project: Project, word: str) -> dict[str, Any] | None:
    """Describe a word that the dictionary lists, or that was accepted as an entry."""
    advisor, known = project.advisor, project.advisor.trained.known
    spelling = advisor.languages[0].spell(word)
    if spelling in known.senses:
        return {"word": known.written(spelling), "senses": known.senses[spelling], "listed": True}
    with project.database.transaction() as tables:
        rows = [queue.named(tables, word, spelling), *queue.filed_under(tables, spelling)]
    for row in filter(None, rows):
        if row["state"] == "accepted" and row["kind"] not in OF_ANOTHER:
            senses = decisions.senses(row["translation"])
            return {"word": row["headword"] or row["word"], "senses": senses, "listed": False}
    return None


def check_headwords(project: Project, decided: Sequence[Decision]) -> None:
    """A form needs an entry to belong to, and a misspelling the word that was meant."""
    spell = project.advisor.languages[0].spell
    for each in (each for each in decided if each.state == "accepted"):
        head = (each.headword or "").strip()
        if each.kind == "form" and not entry(project, head or each.word):
            raise InputError(
                f"“{head or each.word}” is not in your dictionary, nor accepted yet. Type the "
                "headword that this is a form of, or join the two cards."
            )
        if each.kind == "misspelling" and spell(head) in ("", spell(each.word)):
            raise InputError(f"Type the right spelling of “{each.word}” first.")
