"""What the page shows of a project, as plain data."""

from typing import Any

from isogloss.apps.review import journal, queue
from isogloss.apps.review.advisor import Trained
from isogloss.apps.review.files import MAX_FILE_BYTES
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain, plain_reason
from isogloss.core.errors import InputError
from isogloss.formats.languages import shown_name
from isogloss.methods.auto.verdict import verdict_of
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.tasks.gloss.layout import as_html, as_object

MAX_GLOSSED = 20_000
"""Characters."""


def status(project: Project, tab: str) -> dict[str, Any]:
    learner, job = project.learner, project.job and project.job.describe()
    with project.database.transaction() as tables:
        tally = queue.tally(tables)
        undo, redo = (journal.next_action(tables, tab, redo) for redo in (False, True))
    codes = project.database.setting("languages")
    return {
        "project": project.name,
        "languages": codes,
        "names": codes and [*map(shown_name, codes)],
        "verdict": learner and _verdict(learner.trained),
        "demo": project.database.setting("demo", False),
        "ready": project.learner is not None,
        "job": job,
        "tally": tally,
        "undo": undo,
        "redo": redo,
        "parts_of_speech": learner and learner.trained.parts_of_speech,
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


def gloss(project: Project, text: str, side: int) -> dict[str, Any]:
    if len(text) > MAX_GLOSSED:
        raise InputError(f"That is over the limit of {MAX_GLOSSED:,} characters. Paste less.")
    pair = project.pair
    glosser = Glosser(project.advisor.space, pair[side], pair[1 - side])
    sentences = list(filter(None, glosser(text.splitlines())))
    shown = [
        [each | {"evidence": [*map(plain_reason, each["evidence"])]} for each in found["glosses"]]
        for found in (as_object("", sentence) for sentence in sentences)
    ]
    return {"sentences": shown, "page": "\n".join(as_html(sentences, pair[side], pair[1 - side]))}
