"""The page's server, and the guards before it."""

import mimetypes
from secrets import compare_digest
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

import flask
import msgspec
from flask import Response, request
from werkzeug.exceptions import Forbidden, HTTPException, InternalServerError, RequestEntityTooLarge

from isogloss.apps.review.api import api
from isogloss.apps.review.journal import ConflictError
from isogloss.apps.review.project import Project
from isogloss.apps.review.wording import plain
from isogloss.core.errors import IsoglossError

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


def create_app(project: Project) -> flask.Flask:
    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say otherwise.
    app = flask.Flask(__name__, static_folder="page")
    # Any other name could be a stranger's, pointed at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"])
    app.config.update(MAX_CONTENT_LENGTH=_MAX_REQUEST_BYTES, PROJECT=project)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    app.before_request_funcs[api.name] = [_refuse_other_origins]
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
