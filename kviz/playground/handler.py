"""HTTP: who may ask, how much they may send, and which request means what."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl

from kviz.errors import KvizError
from kviz.playground.desk import ACTIONS, Desk, Reply
from kviz.playground.page import MOST_UPLOAD
from kviz.playground.remedies import for_the_page

MOST_REQUEST = 500_000  # bytes

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "connect-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server_version, sys_version = "kviz", ""
    timeout = 60
    disable_nagle_algorithm = True  # or each answer to a drag would wait for an acknowledgement

    def __init__(self, desk: Desk, *arguments: Any) -> None:
        self._desk = desk
        with suppress(ConnectionError):  # the tab was closed
            super().__init__(*arguments)

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal keeps only the address."""

    def _get(self, path: str, query: dict[str, str]) -> Reply:
        if path != "/":
            raise Refusal(HTTPStatus.NOT_FOUND, "There is no such page. The playground is at /.")
        return self._desk.page()

    def _post(self, path: str, query: dict[str, str]) -> Reply:
        action = path.removeprefix("/api/")
        if action == "upload":
            content = self._body(MOST_UPLOAD)
            return self._desk.upload(content, query.get("name", ""), query.get("setup", ""))
        if action not in ACTIONS:
            raise Refusal(HTTPStatus.NOT_FOUND, "There is no such action. Reload the page.")
        return self._desk.act(action, self._body(MOST_REQUEST))

    def _answer(self, respond: Callable[[str, dict[str, str]], Reply]) -> None:
        path, _, query = self.path.partition("?")
        try:
            self._check_sender()
            status, reply = HTTPStatus.OK, respond(path, dict(parse_qsl(query)))
        except Refusal as refusal:
            status, reply = refusal.status, Reply.of(error=str(refusal))
            self.close_connection = True  # its body is unread, and must not pass for a request
        except KvizError as error:
            status, reply = HTTPStatus.BAD_REQUEST, Reply.of(error=for_the_page(str(error)))
        except (ConnectionError, TimeoutError):
            raise
        except Exception:
            traceback.print_exc()
            message = "kviz failed at this. The terminal has the details; nothing was changed."
            status, reply = HTTPStatus.INTERNAL_SERVER_ERROR, Reply.of(error=message)
        self.send_response(status)
        headers = _HEADERS | {"Content-Type": reply.kind, "Content-Length": str(len(reply.body))}
        if self.close_connection or self.command == "GET":
            headers["Connection"] = "close"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def _check_sender(self) -> None:
        """Another site's page can reach this port: by its own name, or from its own origin."""
        port = self.connection.getsockname()[1]
        hosts = [name + f":{port}" * (port != 80) for name in ("127.0.0.1", "localhost")]
        host = ", ".join(self.headers.get_all("Host", [])).lower()
        origins = set(self.headers.get_all("Origin", []))
        if host not in hosts or origins - {f"http://{host}"}:
            message = f"The playground answers only its own page. Open http://{hosts[0]}/."
            raise Refusal(HTTPStatus.FORBIDDEN, message)

    def _body(self, most: int) -> bytes:
        text = self.headers.get("Content-Length", "")
        if not (text.isascii() and text.isdecimal()) or "Transfer-Encoding" in self.headers:
            raise Refusal(HTTPStatus.LENGTH_REQUIRED, "The request must give its Content-Length.")
        if len(text) > 12 or int(text) > most:
            message = f"The request is larger than the {most:,} bytes that the playground takes."
            raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        body = self.rfile.read(int(text))
        if len(body) < int(text):
            raise Refusal(HTTPStatus.BAD_REQUEST, "The request broke off. Send it again.")
        return body
