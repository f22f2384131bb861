"""The service as separate processes that share only PostgreSQL and Redis."""

import json
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil
import redis

from harness.backend import STORED_FACTS
from harness.databases import PostgresOnSmallDisk, ReplicatedPostgres
from harness.faults import sabotage
from harness.faults.plan import FAILOVER, FULL_DISK, PROXY, Plan
from harness.processes import HOST, Process, free_port
from harness.proxies import Nginx, PgBouncer
from harness.server import Server
from harness.services import Postgres, Redis, Service

START_SECONDS = 180
DATABASE = "meldhouse"
# Too few for the processes of a run, were they to connect directly.
CONNECTIONS_BEHIND_PGBOUNCER = 30

S = TypeVar("S", bound=Service)


@dataclass(eq=False)
class Part:
    """`start` returns once it is at work, so that no kill is spent on one that is still loading."""

    kind: str
    process: Process
    start: Callable[[], None]
    port: int = 0
    is_up: bool = False


class Cluster:
    """Its services are running once it is made. Meldhouse's own processes are not yet started."""

    pair: ReplicatedPostgres
    small_disk: PostgresOnSmallDisk

    def __init__(self, plan: Plan, folder: Path, running: ExitStack) -> None:
        self._folder, self._running = folder, running
        self.parts: list[Part] = []
        self._broker = self._run("redis", Redis())
        node_ports = [free_port(), free_port()]
        self._proxy = self._run("proxy", Nginx(node_ports)) if PROXY in plan.outages else None
        self._commands = Server(
            folder,
            DATABASE_URL=self._run_database(plan),
            REDIS_URL=self._broker.url(),
            MELDHOUSE_SECRET_KEY=secrets.token_urlsafe(50),
            MELDHOUSE_WEB_PROCESSES="1",
            MELDHOUSE_WEBHOOK_NETWORKS=HOST,
            **({"MELDHOUSE_PUBLIC_URL": self._proxy.url()} if self._proxy else {}),
        )
        self._source = sabotage.SOURCE
        if plan.without:
            self._source = sabotage.copy_without(plan.without, folder / "source")

        for port in node_ports:
            self._add("api", "web", "--port", str(port), port=port)
        for queue in ("clocks", "chores") * plan.workers_per_queue:
            self._add(queue, "worker", queue)
        self._add("beat", "beat")
        if plan.through_pgbouncer:  # One node has direct connections for moves, and one has none.
            direct = {"MELDHOUSE_DIRECT_DATABASE_URL": self._primary().url(DATABASE)}
            self.of_kind("api")[0].process.env |= direct

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def ports_in_service(self) -> list[int]:
        """What a load balancer's health checks would say."""
        if self._proxy:
            return [self._proxy.port]
        return [part.port for part in self.parts if part.port and part.is_up]

    def stage(self, player_count: int, turn_seconds: int) -> list[str]:
        code = f"from harness.faults.staging import stage; stage({player_count}, {turn_seconds})"
        tokens: list[str] = json.loads(self._commands.run("shell", "--no-imports", "-c", code))
        return tokens

    def empty_redis(self) -> None:
        with redis.Redis.from_url(self._broker.url()) as client:
            client.flushall()

    def settled_by_game(self) -> dict[str, bool]:
        games = "SELECT id::text, settled_at IS NOT NULL FROM play_game WHERE creator_id IS NULL"
        return dict(self._query(games))

    def exhibitions_made_at(self) -> list[datetime]:
        rows = self._query("SELECT created_at FROM play_game WHERE creator_id IS NOT NULL")
        return [at for (at,) in rows]

    def end_arenas_now(self) -> None:
        self._query(
            "UPDATE tournaments_tournament SET ends_at = now(), due_at = now() "
            "WHERE format = 'arena' RETURNING id"
        )

    def facts_for_the_feed(self) -> list[str]:
        return [fact for (fact,) in self._query(STORED_FACTS)]

    def faults_in_the_books(self) -> str:
        try:
            self._commands.run("check_books")
        except RuntimeError as failure:
            return str(failure)
        return ""

    def _query(self, statement: str) -> list[tuple[Any, ...]]:
        return self._primary().query(statement, DATABASE)

    def _run(self, kind: str, service: S) -> S:
        self._running.enter_context(service)
        self._note(kind, service)
        return service

    def _note(self, kind: str, service: Service) -> None:
        self.parts.append(Part(kind, service.process, service.start, is_up=True))

    def _run_database(self, plan: Plan) -> str:
        """Returns the URL that Meldhouse is given."""
        self._primary: Callable[[], Postgres]
        if FAILOVER in plan.outages:
            self.pair = self._running.enter_context(ReplicatedPostgres())
            self._primary = lambda: self.pair.primary
            for server in self.pair.servers:
                self._note("postgres", server)
            self.pair.primary.create_database(DATABASE)
            return self.pair.url(DATABASE)

        limit = CONNECTIONS_BEHIND_PGBOUNCER if plan.through_pgbouncer else 300
        postgres: Postgres
        if FULL_DISK in plan.outages:
            postgres = self.small_disk = PostgresOnSmallDisk(max_connections=limit)
        else:
            postgres = Postgres(max_connections=limit)
        self._primary = lambda: postgres
        url = self._run("postgres", postgres).create_database(DATABASE)
        if plan.through_pgbouncer:
            return self._run("pgbouncer", PgBouncer(postgres.port, pool_size=20)).url(DATABASE)
        return url

    def _add(self, kind: str, *arguments: str, port: int = 0) -> None:
        name = f"{kind}-{len(self.of_kind(kind)) + 1}"
        own = {"MELDHOUSE_DATA_DIR": str(self._folder / name), "PYTHONPATH": str(self._source)}
        process = Process(
            [sys.executable, self._source / "manage.py", *arguments],
            log=self._folder / f"{name}.log",
            env=self._commands.env | own,
            cwd=self._folder,
        )
        is_at_work = partial(_answers, port) if port else partial(self._is_on_redis, process)

        def start() -> None:
            process.start()
            process.wait_until_ready(lambda: _after_a_rest(is_at_work), seconds=START_SECONDS)

        self._running.callback(process.kill)
        self.parts.append(Part(kind, process, start, port))

    def _is_on_redis(self, process: Process) -> bool:
        links = psutil.Process(process.pid).net_connections("tcp4")
        return any(link.raddr and link.raddr.port == self._broker.port for link in links)


def _after_a_rest(check: Callable[[], bool]) -> bool:
    time.sleep(0.2)  # The players share this process.
    return check()


def _answers(port: int) -> bool:
    try:
        with httpx.Client(transport=httpx.HTTPTransport(verify=False)) as plain_http:
            return plain_http.get(f"http://{HOST}:{port}/healthz").is_success
    except httpx.TransportError:
        return False


def lacking_for(plan: Plan) -> list[str]:
    """What the run needs, and this machine does not have."""
    needs: list[tuple[str, type[Service], bool]] = [
        ("PostgreSQL's server", Postgres, True),
        ("Redis's server", Redis, True),
        ("PgBouncer", PgBouncer, plan.through_pgbouncer),
        ("nginx", Nginx, PROXY in plan.outages),
        ("Linux's user namespaces", PostgresOnSmallDisk, FULL_DISK in plan.outages),
    ]
    return [name for name, service, is_needed in needs if is_needed and not service.installed()]


@contextmanager
def cluster_for(plan: Plan, folder: Path) -> Iterator[Cluster]:
    with ExitStack() as running:
        yield Cluster(plan, folder, running)
