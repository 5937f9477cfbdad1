"""The page's addresses, and the guards before them."""

import mimetypes
from collections.abc import Callable
from secrets import compare_digest
from typing import Annotated, Any, TypeVar
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

import flask
import msgspec
from flask import Response, request
from werkzeug.exceptions import Forbidden, HTTPException, InternalServerError, RequestEntityTooLarge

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
from isogloss.apps.review.journal import Changed, ConflictError
from isogloss.apps.review.lessons import Lessons
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain
from isogloss.core.errors import IsoglossError
from isogloss.formats.files import BLOCK_SIZE
from isogloss.formats.languages import code_of_name

_MAX_REQUEST_BYTES = 2_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WRONG_ADDRESS = (
    "Open the address that isogloss printed when it last started. Each start has a new one, "
    "and all that was confirmed before is saved."
)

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


class Glosses(Place, kw_only=True):
    """For one sentence of a page, with its ``line`` and ``revision`` as they were shown."""

    number: Count
    line: str
    revision: int
    analyses: Annotated[list[corrections.Analysis], msgspec.Meta(min_length=1)]


def create_app(project: Project) -> flask.Flask:
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say otherwise.
    app = flask.Flask(__name__, static_folder="page")
    # Any other name could be a stranger's, pointed at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"])
    app.config.update(MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES, PROJECT=project)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    app.after_request(_with_headers)
    for kind in (IsoglossError, msgspec.MsgspecError, UnicodeError, OSError, HTTPException):
        app.register_error_handler(kind, _refusal)
    app.register_error_handler(InternalServerError, _failure)
    return app


def behind(secret: str, app: WSGIApplication) -> WSGIApplication:
    """Serve only below ``/secret/``. A cookie would also go to every other port of the machine."""

    def guarded(environ: WSGIEnvironment, start: StartResponse) -> Any:
        is_known = compare_digest((shift_path_info(environ) or "").encode(), secret.encode())
        answer = app if is_known else Response(_WRONG_ADDRESS, 403, _HEADERS, "text/plain")
        return answer(environ, start)

    return guarded


@api.before_request
def _refuse_other_origins() -> None:
    # Some browsers name no origin where they send no referrer, so the site is asked first.
    own, site = f"http://{request.host}", request.headers.get("Sec-Fetch-Site", "none")
    if site != "same-origin" and (site != "none" or request.headers.get("Origin", own) != own):
        raise Forbidden("Only the review page itself may ask this.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refusal(error: Exception) -> tuple[dict[str, Any], int]:
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"That is over the limit of {request.max_content_length:,} bytes."}, 413
    if isinstance(error, HTTPException):
        return {"error": error.description or error.name}, error.code or 500
    if isinstance(error, ConflictError):
        return {"error": str(error), "changed": error.keys}, 409
    return {"error": str(plain(error))}, 400


def _failure(error: InternalServerError) -> tuple[dict[str, Any], int]:
    cause = repr(error.original_exception)
    return {"error": f"Something went wrong in isogloss ({cause}). Your decisions are safe."}, 500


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
    return {"page": project.texts.page(file, given.start), "status": status()}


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
