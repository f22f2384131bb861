"""A checkout's running server on PostgreSQL and Redis, and the meters on it."""

import asyncio
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import psycopg

from benchmarks.installation import PRODUCTION, migrated_database, report_logged_faults
from benchmarks.service.players.phone import Phone
from benchmarks.service.players.tally import Tally
from benchmarks.service.relay import Relay
from benchmarks.service.trial import Trial
from harness.processes import HOST
from harness.server import Server
from harness.services import Postgres, Redis

PATIENCE_SECONDS = 120
_DATABASE = "service"
_STAGING = Path(__file__).with_name("staging.py")
_UNSETTLED = "SELECT count(*) FROM play_game WHERE status = 'finished' AND settled_at IS NULL"
_UNEXAMINED = "SELECT count(*) FROM fairplay_appearance WHERE NOT is_examined"
_UNPACKED = """
    SELECT count(*) FROM play_game WHERE settled_at IS NOT NULL
    AND to_regclass('play_packedsteps') IS NOT NULL  -- 0.1.0 packs nothing.
    AND EXISTS (SELECT FROM play_storedstep WHERE game_id = play_game.id)
"""


@dataclass
class Usage:
    """What some stretches of time have cost, by process."""

    seconds: float = 0
    cpu: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    statements: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    own_cpu: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))


@dataclass
class Deployment:
    server: Server
    postgres: Postgres
    redis: Redis
    relay: Relay | None
    database: psycopg.Connection[tuple[Any, ...]]
    tally: Tally
    phones: list[Phone]

    def processes(self) -> dict[str, psutil.Process]:
        """Each by its command. Those that share one are numbered."""
        named, seen = {}, Counter[str]()
        tree = self.server.process.tree()
        for process in tree:
            name = _name_of(process, is_lowered=process.nice() > tree[0].nice())
            seen[name] += 1
            named[name if seen[name] == 1 else f"{name} {seen[name]}"] = process
        return named

    @contextmanager
    def metered(self, usage: Usage | None = None) -> Iterator[Usage]:
        usage = usage or Usage()
        self._add_readings(usage, -1)
        yield usage
        self._add_readings(usage, +1)

    def _add_readings(self, usage: Usage, sign: int) -> None:
        processes = self.processes()
        cpu = {name: sum(process.cpu_times()[:4]) for name, process in processes.items()}
        cpu |= {"PostgreSQL": self.postgres.cpu_seconds(), "Redis": self.redis.cpu_seconds()}
        own_cpu = {"load generator": time.process_time()}
        if self.relay:
            own_cpu["relay"] = self.relay.cpu_seconds()
        usage.seconds += sign * time.perf_counter()
        for sums, readings in ((usage.cpu, cpu), (usage.own_cpu, own_cpu)):
            for name, reading in readings.items():
                sums[name] += sign * reading

    @contextmanager
    def counting_statements(self, usage: Usage) -> Iterator[None]:
        """BEGIN and COMMIT count too, since each is a round trip."""
        assert self.relay
        owners, before = self._owners_of_ports(), self.relay.statements_by_port[:]
        yield
        after = self.relay.statements_by_port[:]
        owners |= self._owners_of_ports()
        for port, (earlier, later) in enumerate(zip(before, after, strict=True)):
            if later > earlier:
                usage.statements[owners.get(port, "closed connections")] += later - earlier

    def _owners_of_ports(self) -> dict[int, str]:
        return {
            connection.laddr.port: name
            for name, process in self.processes().items()
            for connection in process.net_connections("tcp4")
        }

    @contextmanager
    def delayed(self, milliseconds: int) -> Iterator[None]:
        assert self.relay
        self.relay.delay_ms.value = milliseconds
        yield
        self.relay.delay_ms.value = 0

    def slow_the_clocks(self) -> None:
        """So that ranked games can be made ready, and then left to wait."""
        self.database.execute("UPDATE ladders_ladder SET turn_seconds = 600")

    def count(self, query: str) -> int:
        return int(self.database.execute(query).fetchall()[0][0])

    async def finish_chores(self) -> None:
        """Waits for all that follows the end of a game. Work that is put off belongs here."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while any(map(self.count, (_UNSETTLED, _UNEXAMINED, _UNPACKED))):  # noqa: ASYNC110
                await asyncio.sleep(0.25)


@contextmanager
def deployed(trial: Trial, *, players: int = 0, relayed: bool = False) -> Iterator[Deployment]:
    with ExitStack() as running:
        direct = running.enter_context(migrated_database(trial.postgres, _DATABASE, trial.checkout))
        redis = running.enter_context(Redis())
        relay = running.enter_context(Relay(trial.postgres.port)) if relayed else None
        url = f"postgresql://postgres@{HOST}:{relay.port}/{_DATABASE}" if relay else direct
        folder = Path(running.enter_context(TemporaryDirectory()))
        env = PRODUCTION | {"DATABASE_URL": url, "REDIS_URL": redis.url()}
        env["MELDHOUSE_WEBHOOK_NETWORKS"] = HOST
        server = running.push(Server(folder, trial.checkout, **env))
        secret, tally = secrets.token_hex(12), Tally()
        with ThreadPoolExecutor(1) as meanwhile:
            stager = Server(
                folder / "staging", trial.checkout, DATABASE_URL=direct, REDIS_URL=redis.url()
            )
            staged = meanwhile.submit(_add_players, stager, players, secret)
            server.start()
            staged.result()
        database = running.enter_context(psycopg.connect(direct, autocommit=True))
        phones = [Phone(server.port, f"{number}-{secret}", tally) for number in range(players)]
        yield Deployment(server, trial.postgres, redis, relay, database, tally, phones)
        report_logged_faults(server, str(trial.checkout))


def _name_of(process: psutil.Process, *, is_lowered: bool) -> str:
    """A forked process has a name of its own. In 0.1.0, only its command tells."""
    name, command, parent = process.name(), process.cmdline(), process.parent()
    is_under_web = name == "web" and parent is not None and parent.name() == "web"
    if is_under_web or "--multiprocessing-fork" in command:  # Granian's worker, or its child.
        return "back office" if is_lowered else "API"
    if name in ("web", "worker clocks", "worker chores", "beat"):
        return name
    words = takewhile(lambda word: not word.startswith("-"), command[1:])
    return " ".join(list(words)[1:]) or process.name()


def _add_players(server: Server, count: int, secret: str) -> None:
    if count:
        script = f"runpy.run_path({str(_STAGING)!r})['add_players']({count}, {secret!r})"
        server.run("shell", "--no-imports", "--command", f"import runpy; {script}")
