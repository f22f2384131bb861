"""A receiver of webhooks on loopback, which verifies them as a studio's backend would."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self

from standardwebhooks import Webhook, WebhookVerificationError

from harness.client import Client, Json
from harness.processes import HOST


class Heard(NamedTuple):
    event: Json
    status: int | None
    at: float  # By `time.perf_counter`.


class Receiver(ThreadingHTTPServer):
    """`answer` gives the status for an event. With None, the request hangs until this closes."""

    request_queue_size = 128

    def __init__(self, answer: Callable[[Json], int | None] = lambda _: 204) -> None:
        super().__init__((HOST, 0), _Handler)
        self.url = f"http://{HOST}:{self.server_port}/hook"
        self.answer, self.secret = answer, ""
        self.heard: list[Heard] = []
        self.unverified = 0
        self.one_at_a_time, self.is_closing = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_closing.set()
        self.shutdown()
        self.server_close()

    def subscribe(self, staff: Client, **fields: Any) -> str:
        """Gives the new webhook's path."""
        made = staff.post("/webhooks", {"url": self.url, **fields}, expect=201)
        self.secret = made["secret"]
        return f"/webhooks/{made['id']}"

    @property
    def accepted(self) -> list[Json]:
        return [each.event for each in self.heard if each.status == 204]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Receiver

    def handle(self) -> None:
        with suppress(ConnectionError):  # The sender may be killed.
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["content-length"])
        if len(body := self.rfile.read(length)) < length:
            return
        if (status := self._status_for(body)) is None:
            self.server.is_closing.wait()
            self.close_connection = True
        else:
            self.send_response_only(status)
            self.send_header("content-length", "0")
            self.end_headers()

    def _status_for(self, body: bytes) -> int | None:
        with self.server.one_at_a_time:
            try:
                event = Webhook(self.server.secret).verify(body, dict(self.headers))
            except WebhookVerificationError:
                self.server.unverified += 1
                return 401
            status = self.server.answer(event)
            self.server.heard.append(Heard(event, status, time.perf_counter()))
            return status
