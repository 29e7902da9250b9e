"""The page's routes, and the checks that keep every other page and program out."""

import hashlib
import secrets
from pathlib import Path

import flask
import msgspec
from flask import Flask, Response, request

from attention_grader import limits
from attention_grader.classroom.adjusting import Request
from attention_grader.classroom.store import StoreError
from attention_grader.errors import UserError
from attention_grader.marking.page.edits import Edit
from attention_grader.marking.page.state import MarkingState
from attention_grader.marking.wording import PAGE_WORDS

HOST_NAMES = ("127.0.0.1", "localhost")
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# An SVG that is opened in a tab of its own runs no script either, and loads nothing.
_FIGURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


class _NewStudent(msgspec.Struct):
    identifier: str
    name: str = ""
    marker: str = ""


class _Renaming(_NewStudent, kw_only=True):
    student: str


class _Removal(msgspec.Struct):
    student: str
    marker: str = ""


def create_app(state: MarkingState, token: str) -> Flask:
    """`/?token=T` is the page. All that it loads is under `/T/`, so no cookie is needed."""
    app = Flask(__name__, static_url_path=f"/{token}/static", template_folder=".")
    app.config["MAX_CONTENT_LENGTH"] = limits.MB
    _guard(app, token)

    @app.get("/")
    def page() -> str:
        return flask.render_template("index.html", token=token)

    @app.get(f"/{token}/api/setup")
    def setup() -> Response:
        return _json(
            {
                "rubric": state.rubric_view,
                "words": PAGE_WORDS.entries,
                "marker": state.marker,
                "folder": _folder_key(state.results),
                "commentChars": limits.COMMENT_CHARS,
            }
        )

    @app.get(f"/{token}/api/students")
    def students() -> Response:
        return _json(state.feed(max(0, request.args.get("since", 0, type=int))))

    @app.post(f"/{token}/api/students")
    def add_student() -> Response:
        new = msgspec.json.decode(request.data, type=_NewStudent)
        return _json(state.add(new.identifier, new.name, new.marker))

    @app.post(f"/{token}/api/renamings")
    def rename_student() -> Response:
        new = msgspec.json.decode(request.data, type=_Renaming)
        return _json(state.rename(new.student, new.identifier, new.name, new.marker))

    @app.post(f"/{token}/api/removals")
    def remove_student() -> Response:
        removal = msgspec.json.decode(request.data, type=_Removal)
        state.remove(removal.student, removal.marker)
        return _json({})

    @app.get(f"/{token}/api/answer")
    def answer() -> Response:
        return _json(state.answer(request.args["student"], request.args["question"]))

    @app.get(f"/{token}/api/figure")
    def figure() -> Response:
        if not (found := state.figure(request.args["student"], request.args["name"])):
            return _refusal("The record does not hold this figure.", 404)
        policy = {"Content-Security-Policy": _FIGURE_POLICY}
        return Response(found.data, headers=policy, content_type=found.media_type)

    @app.post(f"/{token}/api/edits")
    def save() -> Response:
        return _json(state.save(msgspec.json.decode(request.data, type=Edit)))

    @app.get(f"/{token}/api/adjustments")
    def adjustments() -> Response:
        return _json(state.adjusting(request.args["student"]))

    @app.post(f"/{token}/api/adjustments")
    def adjust() -> Response:
        return _json(state.adjust(msgspec.json.decode(request.data, type=Request)))

    # The browser gives up on a 400, and keeps trying after a 503.
    app.register_error_handler(msgspec.DecodeError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(UserError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(StoreError, lambda error: _refusal(str(error), 503))
    return app


def _guard(app: Flask, token: str) -> None:
    @app.before_request
    def refuse_strangers() -> Response | None:
        host = request.environ.get("HTTP_HOST", "")
        if host.partition(":")[0] not in HOST_NAMES:
            return _refusal("Open this page at 127.0.0.1 or localhost.", 403)
        if request.environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            return _refusal("Other sites may not use this page.", 403)
        given = request.path.split("/")[1] or request.args.get("token", "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            return _refusal(
                "Open the whole address that `attention-grader mark` printed, with its token.\n"
                "请打开 `attention-grader mark` 打印的完整地址（含 token）。",
                403,
            )
        return None

    @app.after_request
    def secure(response: Response) -> Response:
        for name, value in SECURITY_HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _folder_key(results: Path) -> str:
    """Keeps what a browser remembers of one class apart from the next on the same port."""
    return hashlib.sha256(bytes(results.resolve())).hexdigest()[:12]


def _json(content: object) -> Response:
    return Response(msgspec.json.encode(content), mimetype="application/json")


def _refusal(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")
