"""The page's web server, for the one person at this machine.

It listens on loopback. Every address starts with a secret token, which other users and other pages
do not know; a cookie would be sent to every other local port. Host is checked against DNS
rebinding, and Origin against requests from other pages. Pictures are asked for by number and
encoded afresh, so no request names a file and no file's bytes are served.
"""

from __future__ import annotations

import base64
import io
import secrets
import socket
import threading
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, jsonify, request, send_from_directory
from PIL import Image
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from artjudge.eval.judge.assessment import Unreadable
from artjudge.imaging.inputs import Picture, file_stamp
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.review_page.listing import Query
from artjudge.review_page.session import Session, describe

_HOST = "127.0.0.1"
_SIDES = {"small": 400, "large": 1600, "full": 4096}
_LARGEST_UPLOAD = 256 * 2**20
# Python would ask the Windows registry, where other programs often call scripts plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_STATUSES = {ValueError: 400, TypeError: 400, KeyError: 400, LookupError: 404, ArtjudgeError: 409}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    def __init__(self, session: Session, listener: socket.socket) -> None:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.session, self.closed = session, False
        self.url = f"http://{_HOST}:{port}/{token}/"
        self._server = make_server(
            _HOST,
            port,
            _app(session, token, port),
            threaded=True,
            request_handler=_Quiet,
            fd=listener.fileno(),
        )
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self.closed = True
        self._server.shutdown()
        self.session.close()


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    if not 0 <= port <= 65535:
        raise UsageError("--port is a number from 1 to 65535.")
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise ArtjudgeError(
            f"Cannot listen on port {port} ({error.strerror}). Give another --port, or none."
        ) from error


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, *_: Any) -> None:
        """The addresses hold the token."""


def _app(session: Session, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_UPLOAD
    app.register_blueprint(_routes(session), url_prefix=f"/{token}")
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    @app.before_request
    def guard() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in hosts or origin not in (None, f"http://{host}"):
            abort(403, "This page answers only to itself, on this machine.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "Open the whole address that `artjudge review` printed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[Response, int]:
        if isinstance(error, HTTPException):
            return jsonify(error=error.description), error.code or 500
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500)
        return jsonify(error=str(error) or type(error).__name__), status

    return app


def _routes(session: Session) -> Blueprint:
    static = Path(__file__).with_name("static")
    page = Blueprint("page", __name__)

    @page.get("/")
    @page.get("/static/<name>")
    def static_file(name: str = "index.html") -> Response:
        return send_from_directory(static, name, mimetype=_TYPES.get(Path(name).suffix))

    @page.get("/state")
    def state() -> dict[str, Any]:
        return session.state()

    @page.get("/queue")
    def queue() -> Response:
        numbers, found_by = session.queue(Query(**request.args.to_dict()))
        response = jsonify(numbers)
        response.headers["Found-By"] = found_by
        return response

    @page.get("/cards")
    def cards() -> list[dict[str, Any]]:
        return session.cards(request.args.getlist("id", int))

    @page.get("/related/<int:number>")
    def related(number: int) -> dict[str, Any]:
        session.prepare_search()
        return session.related(number)

    @page.get("/picture/<int:number>/<any(small,large,full):size>")
    def picture(number: int, size: str) -> Response:
        entry = session.entry(number)
        source = entry.picture(session.judged.folder)
        if file_stamp(source) != source.stamp or not session.judged.holds(source):
            abort(410, "The file has changed since it was judged. Start the review again.")
        region = entry.verdict().region if "crop" in request.args else None
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return Response(_jpeg(source, _SIDES[size], region), headers=headers, mimetype="image/jpeg")

    @page.post("/decide")
    def decide() -> dict[str, Any]:
        labels, seen = (
            {int(number): label for number, label in dict(given).items()}
            for given in (request.get_json()["labels"], request.get_json().get("seen", {}))
        )
        return session.decide(labels, seen)

    @page.post("/undo")
    def undo() -> dict[str, int]:
        return session.undo(request.get_json()["change"])

    @page.post("/teach")
    def teach() -> dict[str, Any]:
        return session.teach()

    @page.post("/sort")
    def sort() -> dict[str, Any]:
        return session.sort(bool(request.get_json()["copy"]))

    @page.get("/verdicts.csv")
    def table() -> Response:
        headers = {"Content-Disposition": "attachment; filename=verdicts.csv"}
        content = session.table().encode("utf-8-sig", "backslashreplace")
        return Response(content, headers=headers, mimetype="text/csv")

    @page.post("/judge")
    def judge() -> dict[str, Any]:
        dropped = Picture("The file", "dropped", None, request.get_data())
        seen = session.judged.judge.assess_one(dropped)
        if isinstance(seen, Unreadable):
            raise ArtjudgeError(f"That file cannot be judged: {seen.reason}")
        preview = base64.b64encode(_jpeg(dropped, _SIDES["large"], seen.region)).decode()
        return describe(seen) | {"preview": f"data:image/jpeg;base64,{preview}"}

    return page


def _jpeg(picture: Picture, side: int, region: Any) -> bytes:
    pixels = picture.load(side * 9 // 16)  # the short side of a wide picture
    if region:
        from artjudge.imaging.region import crop_work  # imports OpenCV

        pixels = crop_work(picture, pixels, region)
    image = Image.fromarray(pixels)
    image.thumbnail((side, side))
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=90)
    return encoded.getvalue()
