"""The server's life, from its first setup to Ctrl-C."""

from __future__ import annotations

import errno
import os
import socketserver
import threading
import webbrowser
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kviz.data import Dataset
from kviz.errors import KvizError
from kviz.kmeans import Trace
from kviz.kmeans.limits import whole_number
from kviz.playground.changes import built_in
from kviz.playground.desk import Desk
from kviz.playground.handler import Handler
from kviz.playground.setups import first_setup
from kviz.story.style import Style

HOST = "127.0.0.1"


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 32
    # On Windows this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"


def serve(
    source: Dataset | Trace | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    style: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
    port: int = 0,
    browser: bool = True,
    announce: Callable[[str], None] = partial(print, flush=True),  # noqa: B008
) -> None:
    """Serve the playground until Ctrl-C. `options` are `record`'s; port 0 is any free one.

    reading: the options that a Dataset was read with, to read its file again for other columns.
    """
    opened = listening(source, options or {}, style or {}, port, reading)
    with opened as server, suppress(KeyboardInterrupt):
        announce(f"The playground is at {server.address} (Ctrl-C stops it)")
        if browser:
            # A text browser does not return until it is closed, and needs the server meanwhile.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()


@contextmanager
def listening(
    source: Dataset | Trace | None,
    options: Mapping[str, Any],
    style: Mapping[str, Any],
    port: int,
    reading: Mapping[str, Any] | None = None,
) -> Iterator[Server]:
    port = whole_number("port", port, 0, 65535)
    first = first_setup(
        built_in("blobs") if source is None else source, options, Style.of(**style), reading
    )
    with TemporaryDirectory(prefix="kviz-", ignore_cleanup_errors=True) as scratch:
        desk = Desk(first, Path(scratch))
        try:
            server = Server((HOST, port), partial(Handler, desk))
        except OSError as error:
            why = "is in use" if error.errno == errno.EADDRINUSE else f"fails: {error.strerror}"
            raise KvizError(
                f"Port {port} {why}. Choose another with --port, or leave it out for a free one."
            ) from error
        with server:
            yield server
