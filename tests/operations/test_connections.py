"""How processes reach a real PostgreSQL, PgBouncer and Redis."""

import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from django.db import connection
from granian.http import HTTP1Settings

from common.db.postgresql.connections import connect
from common.http.lanes import Lanes
from config.management.commands import worker
from config.settings.stack import _postgresql
from config.urls import urlpatterns
from harness.databases import ReplicatedPostgres
from harness.processes import HOST, free_port
from harness.proxies import PgBouncer
from harness.server import Server
from harness.services import Redis
from tests.stack import SERVICES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/operating.md").read_text(encoding="utf-8")

with_pgbouncer = pytest.mark.skipif(not PgBouncer.installed(), reason="PgBouncer is not installed")


def params_for(*ports):
    return {
        "host": ",".join(HOST for _ in ports),
        "port": ",".join(map(str, ports)),
        "user": "postgres",
        **_postgresql("postgresql://anywhere/postgres")["OPTIONS"],
    }


@pytest.mark.parametrize(
    ("hosts", "host", "port"),
    [
        ("one:5433", "one", 5433),
        ("one:5432,two:5433", "one,two", "5432,5433"),
        ("one,two:5433", "one,two", ",5433"),
        ("[2001:db8::1]:5432,[2001:db8::2]:5433", "2001:db8::1,2001:db8::2", "5432,5433"),
    ],
)
def test_each_host_of_a_url_keeps_its_own_port(hosts, host, port):
    database = _postgresql(f"postgres://ada:se,cret@{hosts}/rummy?sslmode=require")

    assert (database["HOST"], database["PORT"]) == (host, port)
    assert (database["USER"], database["PASSWORD"], database["NAME"]) == ("ada", "se,cret", "rummy")
    assert database["OPTIONS"]["sslmode"] == "require"


@pytest.mark.embedded_only
def test_sqlite_flushes_the_drives_cache(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_the_documented_connection_counts_are_the_most_that_a_process_can_open():
    apps = ("accounts", "common", "economy", "games", "operations")
    source = " ".join(f.read_text("utf-8") for app in apps for f in (ROOT / app).rglob("*.py"))
    # A KeyedRead's thread is for SQLite.
    pools = re.findall(r'DatabaseThreads\("(?!read")\w+"(?:, count=(\d+))?', source)
    batchers = len(re.findall(r"@Batcher|= Batcher\(", source))
    api = sum(int(count or 1) for count in pools) + batchers + Lanes(urlpatterns).threads
    chores = worker.THREADS["chores"] + source.count("is_slow=True")
    clocks = worker.THREADS["clocks"]

    assert f"{api} for each API process, {chores} for `chores` and {clocks} for" in PAGE
    # `serve` with two API processes, and `beat`, fit in what PostgreSQL allows by default.
    assert 2 * api + chores + clocks + 1 <= 97


def test_the_documented_proxy_closes_an_idle_connection_before_the_server_does():
    seconds = re.search(r"upstream meldhouse {[^}]*keepalive_timeout (\d+)s", PAGE)[1]

    assert int(seconds) * 1000 < HTTP1Settings.header_read_timeout


@pytest.mark.postgresql_only
def test_a_host_that_is_silent_is_waited_for_only_once(pytestconfig, monkeypatch):
    postgres, _ = pytestconfig.stash[SERVICES]
    monkeypatch.setattr("common.db.postgresql.connections._last_reached", {})
    with socket.create_server((HOST, free_port())) as silent:
        for _ in range(3):
            connect(params_for(silent.getsockname()[1], postgres.port)).connection.close()

        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.postgresql_only
@with_pgbouncer
def test_a_standby_is_refused_until_it_is_promoted_even_behind_pgbouncer():
    with ReplicatedPostgres(durable=False) as pair, PgBouncer(pair.standby.port) as pooler:
        for port in (pair.standby.port, pooler.port):
            with pytest.raises(psycopg.OperationalError, match="read-only"):
                connect(params_for(port))

        pair.standby.query("SELECT pg_promote()")

        for port, is_pooled in ((pair.standby.port, False), (pooler.port, True)):
            reached = connect(params_for(port))
            reached.connection.close()
            assert reached.is_pooled == is_pooled


LEFT_IN_A_SESSION = """
    SELECT name FROM pg_prepared_statements
    UNION ALL SELECT name FROM pg_cursors WHERE is_holdable
    UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'
    UNION ALL SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'TimeZone'
"""
USE_EVERY_KIND_OF_QUERY = """
import asyncio, os, uuid
from django.contrib.auth.models import Permission
from games.play import store
for _ in range(10):
    store.load_games([uuid.uuid4()])
asyncio.run(store.load_undecoded.fetch([uuid.uuid4()]))
next(unfinished := Permission.objects.iterator(chunk_size=1))
os._exit(0)
"""


@pytest.mark.postgresql_only
@with_pgbouncer
def test_through_pgbouncer_alone_nothing_is_left_in_a_session(pytestconfig, tmp_path):
    postgres, _ = pytestconfig.stash[SERVICES]
    postgres.create_database("pooled")
    with PgBouncer(postgres.port, pool_size=2) as pooler, ThreadPoolExecutor(3) as threads:
        server = Server(tmp_path, DATABASE_URL=pooler.url("pooled"))

        migrations = list(threads.map(server.run, ["migrate"] * 3))
        server.run("shell", "--no-imports", "-c", USE_EVERY_KIND_OF_QUERY)

        assert sum("Applying" in output for output in migrations) == 1
        url = pooler.url("pooled")
        with psycopg.connect(url) as one, psycopg.connect(url) as other:
            assert [each.execute(LEFT_IN_A_SESSION).fetchall() for each in (one, other)] == [[], []]


class TlsRedis(Redis):
    """Its certificate is its own authority, and names only 127.0.0.1."""

    def _make_process(self):
        self.certificate, self.tls_port = self.directory / "redis.crt", free_port()
        request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout redis.key -out redis.crt"
        names = ["-subj", "/CN=redis", "-addext", f"subjectAltName=IP:{HOST}"]
        subprocess.run([*request.split(), *names], cwd=self.directory, check=True)
        process = super()._make_process()
        process.command += ["--tls-port", str(self.tls_port), "--tls-auth-clients", "no"]
        process.command += ["--tls-cert-file", "redis.crt", "--tls-key-file", "redis.key"]
        return process


REACH_REDIS = """
from common.realtime.shared_redis import is_broker_up
from config.celery import app
print(is_broker_up())
try:
    app.connection().ensure_connection(max_retries=0)
    print(True)
except Exception as error:
    print(error)
"""


@pytest.mark.postgresql_only
def test_a_redis_certificate_must_be_trusted_and_name_the_host(tmp_path):
    def reach(url):
        return Server(tmp_path, REDIS_URL=url).run("shell", "--no-imports", "-c", REACH_REDIS)

    with TlsRedis() as redis, ThreadPoolExecutor(3) as threads:
        place, trust = f"{redis.tls_port}/0", f"ssl_ca_certs={redis.certificate}"
        urls = [f"{HOST}:{place}", f"localhost:{place}?{trust}", f"{HOST}:{place}?{trust}"]
        untrusted, misnamed, right = threads.map(reach, (f"rediss://{url}" for url in urls))

    assert re.match(r"False\n.*self.signed certificate", untrusted)
    assert re.match(r"False\n.*Hostname mismatch", misnamed)
    assert right == "True\nTrue"
