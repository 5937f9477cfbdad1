"""What the page can ask of its project."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import flask
import msgspec
from flask import Response, request

from isogloss.apps.review import (
    answers,
    cards,
    corrections,
    decisions,
    lookup,
    proofreading,
    queue,
    texts,
)
from isogloss.apps.review.decisions import Decision, Seen
from isogloss.apps.review.export import export
from isogloss.apps.review.files import MAX_FILE_BYTES, Reading
from isogloss.apps.review.journal import Changed
from isogloss.apps.review.lessons import Lessons
from isogloss.apps.review.project import Project
from isogloss.formats.files import BLOCK_SIZE
from isogloss.formats.languages import code_of_name

_Shape = TypeVar("_Shape")
Side = Annotated[int, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Decisions = Annotated[list[Decision], msgspec.Meta(min_length=1, max_length=decisions.MAX_AT_ONCE)]

api = flask.Blueprint("api", __name__, url_prefix="/api")


class LookUp(msgspec.Struct):
    word: decisions.Text
    side: Side = 0
    rendering: str | None = None
    offset: Count = 0


class Correction(msgspec.Struct):
    keys: list[str]
    reading: Reading


class Place(msgspec.Struct):
    """In the text with this ``key``, the sentence at ``start``, or the one that is ``wanted``."""

    key: str
    start: Count = 0
    wanted: decisions.Text = ""


class Glosses(msgspec.Struct):
    """For one sentence of a text, with its ``line`` and ``revision`` as they were shown."""

    key: str
    number: Count
    line: str
    revision: int
    analyses: Annotated[list[corrections.Analysis], msgspec.Meta(min_length=1)]


def _code_for(typed: str) -> str:
    """Take a language's name for its code, where it has one."""
    typed = typed.strip()
    return code_of_name(typed.lower(), rare=True) or typed


def _tab() -> str:
    return request.headers.get("Tab", "")[:100]


def _project() -> Project:
    return flask.current_app.config["PROJECT"]


def _body(shape: type[_Shape] | Any) -> _Shape:
    return msgspec.json.decode(request.get_data(), type=shape)


def _query(shape: type[_Shape]) -> _Shape:
    return msgspec.convert(request.args.to_dict(), shape, strict=False)


@api.get("/status")
def status() -> dict[str, Any]:
    return answers.status(_project(), _tab())


@api.get("/setup")
def setup() -> dict[str, Any]:
    return answers.setup(_project())


@api.put("/languages")
def name_languages() -> dict[str, Any]:
    with _project().changing():
        _project().name_languages(*map(_code_for, _body(tuple[decisions.Text, decisions.Text])))
    return setup()


@api.put("/pretrained")
def build_on() -> dict[str, Any]:
    with _project().changing():
        _project().build_on(_body(decisions.Text))
    return setup()


@api.put("/files")
def add_file() -> dict[str, Any]:
    with _project().changing() as files:
        request.max_content_length = MAX_FILE_BYTES
        blocks = iter(lambda: request.stream.read(BLOCK_SIZE), b"")
        return {"key": files.add(request.args["folder"], request.args["name"], blocks)}


@api.patch("/files")
def correct_files() -> dict[str, Any]:
    given: Correction = _body(Correction)
    with _project().changing() as files:
        files.read_as({files.named(key).key: given.reading for key in given.keys})
    return setup()


@api.delete("/files")
def remove_files() -> dict[str, Any]:
    keys: list[str] = _body(list[str])
    with _project().changing() as files:
        for key in keys:
            files.remove(key)
    return setup()


@api.post("/jobs/<any(read, train, proofread, stop):kind>")
def run(kind: str) -> dict[str, Any]:
    if kind != "stop":
        _project().start(kind)
    elif job := _project().job:
        job.stop()
    return status()


@api.get("/words")
def words() -> Response:
    query, source = _query(queue.Query), _project().advisor.languages[0]
    with _project().database.transaction() as tables:
        page = queue.page(tables, query, source.spell(query.search))
    page["entry"] = cards.entry(_project(), query.search) if query.search else None
    return Response(msgspec.json.encode(page), mimetype="application/json")  # Asked at every key.


@api.get("/word")
def word() -> dict[str, Any]:
    return cards.card(_project(), _query(LookUp).word)


@api.get("/entry")
def entry() -> dict[str, Any]:
    return {"entry": cards.entry(_project(), _query(LookUp).word)}


def _decided(how: Callable[..., Changed], *given: object) -> dict[str, Any]:
    spell = _project().advisor.languages[0].spell
    words = _project().change(lambda tables: how(tables, _tab(), *given, spell))
    return {"words": words, "status": status()}


@api.post("/decisions")
def decide() -> dict[str, Any]:
    decided: list[Decision] = _body(Decisions)
    cards.check_headwords(_project(), decided)
    return _decided(decisions.record, decided)


@api.post("/split")
def split() -> dict[str, Any]:
    return _decided(decisions.split, *_body(tuple[Seen, decisions.Text]))


@api.post("/join")
def join() -> dict[str, Any]:
    return _decided(decisions.join, _body(tuple[Seen, Seen]))


@api.post("/<any(undo, redo):way>")
def turn(way: str) -> dict[str, Any]:
    return {"words": _project().turn(_tab(), _body(int), way == "redo"), "status": status()}


@api.get("/lookup")
def look_up() -> dict[str, Any]:
    return lookup.look_up(_project(), *msgspec.structs.astuple(_query(LookUp)))


@api.get("/texts")
def list_texts() -> dict[str, Any]:
    _project().surveyed()
    return {
        "texts": [{"key": e.key, "name": e.path.name} for e in _project().files.of(*texts.ROLES)]
    }


@api.post("/texts")
def paste() -> dict[str, Any]:
    with _project().changing() as files:
        return {"key": texts.paste(files, _body(str))}


@api.get("/text")
def text() -> dict[str, Any]:
    place = _query(Place)
    return _project().texts.page(_project().files.named(place.key), place.start, place.wanted)


@api.post("/glosses")
def correct_glosses() -> dict[str, Any]:
    given: Glosses = _body(Glosses)
    project = _project()
    file = project.files.named(given.key)
    about = project.texts.sentence(file, given.number, given.line), given.revision, given.analyses
    project.change(lambda tables: corrections.record(tables, _tab(), *about))
    [sentence] = project.texts.page(file, given.number, size=1)["sentences"]
    return {"sentence": sentence, "status": status()}


@api.get("/text/<any(flextext, eaf, sfm, html, xlsx):suffix>")
def download_text(suffix: str) -> Response:
    return _file(_project().texts.export(_project().files.named(_query(Place).key), suffix))


@api.get("/findings")
def findings() -> dict[str, Any]:
    project = _project()
    return proofreading.page(project.database, _query(proofreading.Query), project.translations())


@api.post("/findings")
def dismiss() -> dict[str, Any]:
    verdict: proofreading.Verdict = _body(proofreading.Verdict)
    _project().change(lambda tables: proofreading.dismiss(tables, _tab(), verdict))
    return {"status": status()}


@api.get("/findings/<any(html, xlsx):suffix>")
def download_findings(suffix: str) -> Response:
    return _file(proofreading.export(_project().database, suffix))


@api.get("/retired")
def retired() -> dict[str, Any]:
    with _project().database.transaction() as tables:
        return {"retired": Lessons.of(_project().pair, decisions.standing(tables)).retired}


def _file(data: bytes = b"") -> Response:
    return Response(data, mimetype="application/octet-stream")


@api.get("/export/<kind>")
def download(kind: str) -> Response:
    response = _file()
    response.data = export(_project(), kind, lambda n: response.headers.set("Already-Listed", n))
    return response
