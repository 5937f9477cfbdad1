"""The page's addresses, and the guards before them."""

import mimetypes
from typing import Annotated, Any, Literal, TypeVar

import flask
import msgspec
from flask import Response, request
from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge

from isogloss.apps.review import answers, decisions, queue
from isogloss.apps.review.decisions import ConflictError, Decision
from isogloss.apps.review.export import export
from isogloss.apps.review.files import KINDS, MAX_FILE_BYTES, Reading
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain
from isogloss.core.errors import IsoglossError
from isogloss.formats.files import BLOCK_SIZE
from isogloss.tasks.gloss.layout import as_html

_MAX_REQUEST_BYTES = 2_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FILES = f"/files/<any({', '.join(KINDS)}):kind>"

_Shape = TypeVar("_Shape")
Side = Annotated[int, msgspec.Meta(ge=0, le=1)]
Decisions = Annotated[list[Decision], msgspec.Meta(min_length=1, max_length=decisions.MAX_AT_ONCE)]

api = flask.Blueprint("api", __name__, url_prefix="/api")


class LookUp(msgspec.Struct):
    word: decisions.Text
    side: Side = 0
    rendering: str | None = None
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0


class Glossing(msgspec.Struct):
    text: str
    side: Side = 0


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
    return app


@api.before_request
def _refuse_other_origins() -> None:
    own, headers = f"http://{request.host}", request.headers
    site = headers.get("Sec-Fetch-Site", "none")
    if headers.get("Origin", own) != own or site not in ("same-origin", "none"):
        raise Forbidden("Only the review page itself may ask this.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refusal(error: Exception) -> tuple[dict[str, str], int]:
    if isinstance(error, RequestEntityTooLarge):
        return {"error": f"That is over the limit of {request.max_content_length:,} bytes."}, 413
    if isinstance(error, HTTPException):
        return {"error": error.description or error.name}, error.code or 500
    return {"error": _plain(str(error))}, 409 if isinstance(error, ConflictError) else 400


def _project() -> Project:
    return flask.current_app.config["PROJECT"]


def _plain(message: str) -> str:
    return plain(message, _project().files.folder)


def _body(shape: type[_Shape] | Any) -> _Shape:
    return msgspec.json.decode(request.get_data(), type=shape)


def _query(shape: type[_Shape]) -> _Shape:
    return msgspec.convert(request.args.to_dict(), shape, strict=False)


@api.get("/status")
def status() -> dict[str, Any]:
    found = answers.status(_project())
    if job := found["job"]:
        job |= {"error": _plain(job["error"]), "warnings": [*map(_plain, job["warnings"])]}
    return found


@api.get("/setup")
def setup() -> dict[str, Any]:
    return answers.setup(_project())


@api.put("/languages")
def name_languages() -> dict[str, Any]:
    with _project().changing():
        _project().name_languages(*_body(tuple[decisions.Text, decisions.Text]))
    return setup()


@api.put("/pretrained")
def build_on() -> dict[str, Any]:
    with _project().changing():
        _project().build_on(_body(decisions.Text))
    return setup()


@api.route(_FILES, methods=["PUT", "PATCH", "DELETE"])
def change_files(kind: str) -> dict[str, Any]:
    with _project().changing() as files:
        if request.method == "PUT":
            request.max_content_length = MAX_FILE_BYTES
            blocks = iter(lambda: request.stream.read(BLOCK_SIZE), b"")
            files.add(kind, request.args["name"], blocks)
        elif request.method == "PATCH":
            files.read_as(kind, _body(Reading))
        else:
            files.remove(kind, request.args.get("name"))
    return setup()


@api.post("/jobs/<any(read, train, stop):kind>")
def run(kind: Literal["read", "train", "stop"]) -> dict[str, Any]:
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
    return Response(msgspec.json.encode(page), mimetype="application/json")  # Asked at every key.


@api.get("/word")
def word() -> dict[str, Any]:
    return answers.card(_project(), _query(LookUp).word)


@api.post("/decisions")
def decide() -> dict[str, Any]:
    return {"words": _project().decide(_body(Decisions)), "status": status()}


@api.post("/undo")
def undo() -> dict[str, Any]:
    return {"words": _project().undo(_body(int)), "status": status()}


@api.get("/lookup")
def look_up() -> dict[str, Any]:
    return answers.look_up(_project(), *msgspec.structs.astuple(_query(LookUp)))


@api.post("/gloss")
def gloss() -> dict[str, Any]:
    asked: Glossing = _body(Glossing)
    sentences, pair = answers.glosses(_project(), asked.text, asked.side), _project().pair
    page = "\n".join(as_html(sentences, pair[asked.side], pair[1 - asked.side]))
    return {"sentences": answers.glosses_as_objects(sentences), "page": page}


@api.get("/export/<kind>")
def download(kind: str) -> Response:
    return Response(export(_project(), kind), mimetype="application/octet-stream")
