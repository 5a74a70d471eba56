import http.client
import itertools
import json
import threading
from contextlib import ExitStack

import pytest

import kviz
from kviz.playground.server import listening
from tests.browser import chromium, new_page  # noqa: F401


class Client:
    """Asks as the page does, and keeps the state that it was last shown."""

    def __init__(self, server, folder):
        self.host, self.port = server.server_address
        self.address, self.shown = server.address, {}
        self._files = (folder / f"{number}.npz" for number in itertools.count())

    def request(self, method, path, body=None, headers=()):
        connection = http.client.HTTPConnection(self.host, self.port, timeout=120)
        try:
            connection.request(method, path, body, dict(headers))
            response = connection.getresponse()
            self.headers = response.headers
            return response.status, response.read()
        finally:
            connection.close()

    def post(self, action, **fields):
        body = json.dumps({"state": self.shown.get("state"), **fields})
        return self.request("POST", f"/api/{action}", body)

    def do(self, action, **fields):
        return self._take(*self.post(action, **fields))

    def upload(self, name, content):
        path = f"/api/upload?name={name}&state={self.shown.get('state', '')}"
        return self._take(*self.request("POST", path, content))

    def trace(self):
        status, content = self.post("download", format="npz")
        assert status == 200, content
        path = next(self._files)
        path.write_bytes(content)
        return kviz.load(path)

    def _take(self, status, content):
        answer = json.loads(content)
        if status == 400:
            raise kviz.KvizError(answer["error"])
        assert status == 200, answer
        self.shown = answer
        return answer


@pytest.fixture
def start(tmp_path):
    """Starts a playground of the test's own, on a free port."""
    with ExitStack() as stack:

        def start_server(source=None, style=None, reading=None, **options):
            server = stack.enter_context(listening(source, options, style or {}, 0, reading))
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return Client(server, tmp_path)

        yield start_server
