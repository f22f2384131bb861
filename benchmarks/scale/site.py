"""One filled installation, as the probes see it."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any
from unittest.mock import patch

import httpx
import psycopg
from django.conf import settings
from django.test import Client as DjangoClient

from accounts import players
from accounts.auth import tokens
from accounts.models import Player
from benchmarks.installation import Installation
from benchmarks.scale.bulk import bulk_id
from harness.client import Client

A_DAYS_ROWS = "It reads a day's rows, and the large database has a thousand times as many."
METRICS_TOKEN = secrets.token_hex()
SETTINGS = {"MELDHOUSE_METRICS_TOKEN": METRICS_TOKEN}


@dataclass(frozen=True)
class Probe:
    """`call` is timed, over and over. If there is a `prepare`, `call` is given its result."""

    label: str
    call: Callable[..., object]
    prepare: Callable[[], object] | None = None
    is_slow: bool = False  # Timed only once.
    note: str = ""  # Why it may rightly grow with the tables.
    queries: int | None = None  # How many one call sends, if they were counted.


@dataclass(frozen=True)
class Site:
    """`house.inside(function, …)` reaches its database, and `house.server` makes new players."""

    house: Installation
    size: int

    @cached_property
    def regular(self) -> Client:
        """Player 0, who has a twentieth of everything."""
        return self.player(0)

    def player(self, n: int) -> Client:
        return Client.with_token(self.house.server.http, self.house.inside(_token_of, n))

    @cached_property
    def staff(self) -> Client:
        """An administrator, on the API."""
        return Client.with_token(self.house.server.http, self._administrator[0])

    @cached_property
    def _administrator(self) -> tuple[str, str]:
        return self.house.inside(_appoint_administrator)

    @property
    def admin_cookie(self) -> dict[str, str]:
        return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={self._administrator[1]}"}

    def get(self, label: str, path: str, client: Client | None = None) -> Probe:
        caller = client or self.regular
        return Probe(f"GET {label}", lambda: caller.get(path))

    def counted_get(self, label: str, path: str) -> Probe:
        queries = self.house.inside(statements_of, _get, path, self.regular.headers)
        return replace(self.get(label, path), queries=queries)

    def page(self, label: str, path: str, **about: Any) -> Probe:
        """A page, as an administrator sees it."""
        http, cookie = self.house.server.http, self.admin_cookie
        return Probe(label, lambda: http.get(path, headers=cookie).raise_for_status(), **about)

    def admin_pages(self, paths: Mapping[str, str]) -> Iterator[Probe]:
        """From labels and their paths under /admin/."""
        return (self.page(f"admin: {label}", f"/admin/{path}") for label, path in paths.items())

    def submit(self, path: str, form: dict[str, str], **options: Any) -> httpx.Response:
        """Posts a form from the administrator's browser. `options` go to httpx."""
        csrf = secrets.token_hex(16)
        headers = {
            "Cookie": f"{self.admin_cookie['Cookie']}; csrftoken={csrf}",
            "X-CSRFToken": csrf,
        }
        return self.house.server.http.post(path, data=form, headers=headers, **options)

    def command(self, *arguments: str, **about: Any) -> Probe:
        label = f"meldhouse {arguments[0]}"
        return Probe(label, lambda: self.house.server.run(*arguments), is_slow=True, **about)


def statements_of(work: Callable[..., object], *arguments: object) -> int:
    """Runs inside an installation. The first call may also connect and fill caches."""
    work(*arguments)
    execute = psycopg.Cursor.execute
    with patch.object(psycopg.Cursor, "execute", autospec=True, side_effect=execute) as counted:
        work(*arguments)
    return counted.call_count


def _get(path: str, headers: dict[str, str]) -> None:
    answer = DjangoClient(HTTP_HOST="localhost").get(f"/api/v1{path}", headers=headers)
    assert answer.status_code == 200, answer.text


def _token_of(n: int) -> str:
    player = Player.objects.get(pk=bulk_id("player", n))
    return tokens.issue_access_token(player, lifetime=timedelta(days=1), staff_rights=False)


def _appoint_administrator() -> tuple[str, str]:
    player = players.register(name="administrator", password=None, for_staff=True)
    players.make_administrator(player)
    browser = DjangoClient()
    browser.force_login(player)
    token = tokens.issue_access_token(player, lifetime=timedelta(days=1), staff_rights=True)
    return token, browser.cookies[settings.SESSION_COOKIE_NAME].value
