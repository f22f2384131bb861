"""How large a run is, and the amounts of the house that it plays in."""

from dataclasses import dataclass, replace

WELCOME_GRANT = 5000
DAILY_REWARD = 50
WIN_REWARD = 20
SUMMON_PRICE = 10
ENTRY_FEE = 100
HOUSE_CUT = 10
LADDERS = ("rivals", "classic", "rivals", "classic-4")

# A short fault kills one process of a kind, or else empties Redis.
KINDS = ("api", "clocks", "chores", "beat", "redis", "postgres")
EMPTY_REDIS = "empty redis"
# Each of these outages takes every process of some kinds away for longer than a turn.
BLACKOUTS = {
    "every api": ("api",),
    "the database": ("postgres",),
    "everything": (*KINDS, "pgbouncer"),
    (PROXY := "the proxy"): ("proxy",),
}
FAILOVER, FULL_DISK, OVERLOAD = "the primary, for good", "a full disk", "an overload"


@dataclass(frozen=True)
class Plan:
    """A run goes on until it has both its `kills` and its `moves`, and its tournament is over."""

    kills: int
    moves: int
    ranked_players: int
    entrants: int
    arena_players: int
    rounds: int
    workers_per_queue: int
    # A player resigns a game after at most this many requests, so that many games are settled.
    longest_game: int
    longest_thought_seconds: float
    # Between two sets of long outages, every short fault strikes this many times.
    short_faults_per_set: int
    limit_seconds: int
    short_faults: tuple[str, ...] = (*KINDS, EMPTY_REDIS)
    outages: tuple[str, ...] = ("every api", "the database", "everything")
    through_pgbouncer: bool = False
    turn_seconds: int = 8
    seed: int = 1
    without: tuple[str, ...] = ()

    @property
    def faults(self) -> tuple[str, ...]:
        return *self.short_faults, *self.outages


FULL = Plan(
    kills=100,
    moves=100_000,
    ranked_players=240,
    entrants=60,
    arena_players=21,
    rounds=5,
    workers_per_queue=2,
    longest_game=120,
    longest_thought_seconds=0.4,
    short_faults_per_set=5,
    limit_seconds=1800,
)
QUICK = Plan(
    kills=9,
    moves=500,
    ranked_players=16,
    entrants=7,
    arena_players=3,
    rounds=2,
    workers_per_queue=1,
    longest_game=20,
    longest_thought_seconds=0.1,
    short_faults_per_set=1,
    limit_seconds=600,
)


def runs(*, quick: bool) -> dict[str, Plan]:
    size = QUICK if quick else FULL
    shorter = replace(size, moves=size.moves // 5, rounds=2)
    return {
        "kills": size,
        "pgbouncer": replace(
            shorter,
            kills=10 if quick else 40,
            short_faults=(*size.short_faults, "pgbouncer"),
            through_pgbouncer=True,
        ),
        "failover": replace(
            shorter, kills=2 if quick else 10, short_faults=(), outages=(FAILOVER,)
        ),
        "blockages": replace(
            shorter, kills=3 if quick else 9, short_faults=(), outages=(PROXY, FULL_DISK, OVERLOAD)
        ),
    }
