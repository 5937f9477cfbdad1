"""What the page shows of a project, as plain data."""

import re
from collections import Counter
from typing import Any

from isogloss.apps.review import concordance, decisions, queue
from isogloss.apps.review.advisor import Trained
from isogloss.apps.review.files import MAX_FILE_BYTES
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain, plain_reason
from isogloss.core.errors import InputError
from isogloss.formats.languages import shown_name
from isogloss.methods.auto.verdict import verdict_of
from isogloss.tasks.gloss.layout import as_html, as_object

MAX_GLOSSED = 20_000
"""Characters."""

_EXAMPLES_READ = 400
_QUOTED = re.compile('["“„«]([^"]+)["”“»]').fullmatch


def status(project: Project) -> dict[str, Any]:
    learner, job = project.learner, project.job and project.job.describe()
    with project.database.transaction() as tables:
        tally, last_action = queue.tally(tables), decisions.last_action(tables)
    codes = project.database.setting("languages")
    return {
        "languages": codes,
        "names": codes and [*map(shown_name, codes)],
        "verdict": learner and _verdict(learner.trained),
        "demo": project.database.setting("demo", False),
        "ready": project.learner is not None,
        "job": job,
        "tally": tally,
        "last_action": last_action,
        "learning": learner and learner.describe(),
    }


def setup(project: Project) -> dict[str, Any]:
    return {
        "folder": str(project.folder),
        "trains": project.trains,
        "kinds": project.files.describe(),
        "pretrained": project.database.setting("pretrained", ""),
        "reading": project.reading,
        "max_file_bytes": MAX_FILE_BYTES,
    }


def _verdict(trained: Trained) -> dict[str, Any] | None:
    """What training found of the space. Only `auto` says, and only towards its hub."""
    notes, (source, target) = trained.space.metadata, trained.pair
    score = notes.get("held_out", {}).get(f"{source}:{target}")
    if not (score or (notes.get("hub") == target and source in notes.get("verdicts", ()))):
        return None
    found = verdict_of(trained.space, source, target, score)
    return {key: plain(value) for key, value in found.items()} | {"score": score}


def card(project: Project, word: str) -> dict[str, Any]:
    """Gather all that bears on the decision about a word of the source language."""
    advisor = project.advisor
    source, target = advisor.languages
    spelling = source.spell(word)
    with project.database.transaction() as tables:
        row = queue.find(tables, word, spelling) or decisions.blank(spelling or word)
        history = decisions.history(tables, row["word"])
        found = concordance.hits(tables, 0, [{w} for w in source.tokenizer(word)], _EXAMPLES_READ)
    [suggestions] = advisor.suggestions([row["word"]])
    meanings = [target.spell(each.word) for each in suggestions]
    examples = [
        concordance.shown(hit, advisor.languages)
        | {"suggestion": meanings.index(hit.rendering) if hit.rendering in meanings else None}
        for hit in concordance.examples(found, meanings)
    ]
    meant = [*decisions.senses(row["translation"] or ""), *(each.word for each in suggestions)]
    return row | {
        "suggestions": [each._asdict() for each in suggestions],
        "forms": advisor.forms(spelling),
        "lexeme": advisor.headword(row["word"], meant[0]) if meant else "",
        "examples": examples,
        "history": history,
    }


def look_up(
    project: Project, word: str, side: int, rendering: str | None, offset: int
) -> dict[str, Any]:
    """Count a lexeme's renderings, and list its sentences: all, or those of one ``rendering``.

    A word in quotation marks stands for that form alone.
    """
    advisor, exact = project.advisor, _QUOTED(word)
    word, own, other = exact[1] if exact else word, *advisor.families[:: -1 if side else 1]
    wanted = [
        {each} if exact else own.uses(each) for each in advisor.languages[side].tokenizer(word)
    ]
    with project.database.transaction() as tables:
        found = concordance.hits(tables, side, wanted)
    found = found if exact else concordance.by_lexeme(found, other.lemmas)
    chosen = [hit for hit in found if rendering in (None, hit.rendering)]
    [suggestions] = advisor.suggestions([word], side)
    return {
        "word": word,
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


def gloss(project: Project, text: str, side: int) -> dict[str, Any]:
    if len(text) > MAX_GLOSSED:
        raise InputError(f"That is over the limit of {MAX_GLOSSED:,} characters. Paste less.")
    sentences, pair = project.advisor.glosses(text.splitlines(), side), project.pair
    shown = [
        [each | {"evidence": [*map(plain_reason, each["evidence"])]} for each in found["glosses"]]
        for found in (as_object("", sentence) for sentence in sentences)
    ]
    return {"sentences": shown, "page": "\n".join(as_html(sentences, pair[side], pair[1 - side]))}
