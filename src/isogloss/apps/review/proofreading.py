"""The findings of `proofread`: kept, listed, dismissed for good, and written as a report."""

import hashlib
import json
import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from sqlite3 import Connection
from typing import Annotated, Any, Literal

import msgspec

from isogloss.apps.review import journal
from isogloss.apps.review.database import Database
from isogloss.apps.review.journal import Change, Changed
from isogloss.apps.review.wording import with_names
from isogloss.core.errors import InputError
from isogloss.tasks.proofread.finding import KINDS, Finding, Kind, Proofreading, Spans, named
from isogloss.tasks.proofread.report import TITLES, write_report

PAGE = 20

_LATEST = "FROM changes WHERE topic = 'finding' AND key = findings.key AND NOT undone"
_LISTED = f"""(
    SELECT *, coalesce((SELECT max(id) {_LATEST}), 0) AS revision,
    coalesce((SELECT json_extract(value, '$.dismissed') {_LATEST} ORDER BY id DESC), 0) AS dismissed
    FROM findings
)"""


class Query(msgspec.Struct):
    kind: Kind | Literal["", "dismissed"] = ""
    count: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = PAGE


class Verdict(msgspec.Struct, forbid_unknown_fields=True):
    key: str
    revision: int
    dismissed: bool


def store(database: Database, result: Proofreading, files: list[Any]) -> None:
    rows = ((_key(each), each.kind, msgspec.json.encode(each).decode()) for each in result)
    with database.transaction() as tables:
        tables.execute("DELETE FROM findings")
        tables.executemany("INSERT INTO findings (key, kind, finding) VALUES (?, ?, ?)", rows)
    summary = msgspec.to_builtins(replace(result, findings=[]))
    database.set(proofreading={"summary": summary, "files": files})


def _key(finding: Finding) -> str:
    """A spelling stays dismissed wherever it is found, and any other until its texts change."""
    own: object = finding.words[0].casefold() if finding.words else ""
    if finding.kind != "spelling":
        is_verse = isinstance(finding.place, str)
        own = finding.place if is_verse else "", finding.texts, finding.kind == "term" and own
    return hashlib.sha256(json.dumps([finding.kind, own]).encode()).hexdigest()[:24]


def dismiss(tables: Connection, tab: str, verdict: Verdict) -> Changed:
    if not (
        row := tables.execute("SELECT * FROM findings WHERE key = ?", [verdict.key]).fetchone()
    ):
        raise InputError("That finding is no longer listed.")
    place = named(_finding(row).place)
    what = f"{'dismissing' if verdict.dismissed else 'restoring'} {place}"
    change = Change(verdict.key, verdict.revision, {"dismissed": verdict.dismissed})
    return journal.record(tables, tab, "finding", what, [change])


def _finding(row: Any) -> Finding:
    return msgspec.json.decode(row["finding"], type=Finding)


def page(database: Database, query: Query, files: list[Any]) -> dict[str, Any]:
    """Return the surest findings of a kind, or of any. ``files`` are the project's as they are."""
    stored, group = database.setting("proofreading"), "iif(dismissed, 'dismissed', kind)"
    with database.transaction() as tables:
        counts = dict(
            map(tuple, tables.execute(f"SELECT {group}, count(*) FROM {_LISTED} GROUP BY 1"))
        )
        chosen = f"{group} = :kind" if query.kind else "NOT dismissed"
        select = f"SELECT * FROM {_LISTED} WHERE {chosen} ORDER BY id LIMIT :count + 1"
        rows = tables.execute(select, msgspec.structs.asdict(query)).fetchall()
    return {
        "lines": stored and stored["summary"]["lines"],
        "is_outdated": bool(stored and stored["files"] != files),
        "kinds": [[kind, TITLES[kind], counts[kind]] for kind in KINDS if kind in counts],
        "dismissed": counts.get("dismissed", 0),
        "findings": [_shown(row, stored["summary"]["pair"]) for row in rows[: query.count]],
        "more": len(rows) > query.count,
    }


def _shown(row: Any, pair: list[str]) -> dict[str, Any]:
    finding = _finding(row)
    return {key: row[key] for key in ("key", "revision", "dismissed")} | {
        "title": TITLES[finding.kind],
        "place": named(finding.place),
        "message": with_names(finding.message, pair),
        "word": finding.words[0] if finding.words and finding.kind in ("spelling", "term") else "",
        "other_places": [*map(named, finding.other_places[:10])],
        "texts": [*map(_pieces, finding.texts, finding.marks)],
    }


def _pieces(text: str, spans: Spans) -> list[str]:
    """Every second piece is to be marked."""
    cuts = [0, *(end for span in spans for end in span), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)] if text else []


def export(database: Database, suffix: str) -> bytes:
    if not (stored := database.setting("proofreading")):
        raise InputError("Proofread the translation first.")
    with database.transaction() as tables:
        rows = tables.execute(f"SELECT * FROM {_LISTED} WHERE NOT dismissed ORDER BY id").fetchall()
    findings = [*map(_finding, rows)]
    counts = {kind: sum(each.kind == kind for each in findings) for kind in KINDS}
    summary = msgspec.convert(stored["summary"], Proofreading)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"report.{suffix}")
        write_report(replace(summary, findings=findings, counts=counts), path)
        return path.read_bytes()
