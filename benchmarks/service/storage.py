"""How much the whole database grows with each ranked game. `storage:50` sets how many are played.

Tables are compacted before each reading, so dead rows do not count. They grow by whole pages, so a
run of few games is rough.
"""

from collections.abc import AsyncIterator, Iterator

from psycopg import sql

from benchmarks.service import ranked
from benchmarks.service.deployment import Deployment, deployed
from benchmarks.service.running import collect
from benchmarks.service.trial import Figure, Trial, split

GOAL_KB = {"classic": "6", "rivals": "10"}
# Their rows go within 30 days, so on an older server these tables no longer grow.
PRUNED = {"accounts_notice", "fairplay_appearance", "feed_event", "ladders_meeting"}


def figures(trial: Trial) -> Iterator[Figure]:
    with deployed(trial, players=2 * trial.size(quick=24, full=120)) as site:
        site.slow_the_clocks()
        yield from collect(site, _run(site, quick=trial.quick))


async def _run(site: Deployment, *, quick: bool) -> AsyncIterator[Figure]:
    for ruleset, goal in GOAL_KB.items():
        # A game of Rivals is many times as long, so a third as many are played.
        phones = (
            site.phones
            if ruleset == "classic"
            else site.phones[: 2 * max(2, len(site.phones) // 6)]
        )
        await ranked.warm_up(phones[:4] if quick else phones, ruleset)
        await site.finish_chores()
        before = _compacted_sizes(site)
        tables = await ranked.seat(phones, ruleset)
        await ranked.each(tables, lambda table: table.play(to_the_end=True))
        await ranked.each(tables, ranked.Table.hear_ratings)
        await site.finish_chores()
        grown = {name: size - before.get(name, 0) for name, size in _compacted_sizes(site).items()}
        label = f"{ruleset}, KB with indexes, over {len(tables)} games"
        scale = 1 / 1000 / len(tables)
        for figure in split(label, grown, scale=scale, goal=goal):
            yield figure
        lasting = sum(size for name, size in grown.items() if name not in PRUNED)
        yield Figure(f"{ruleset}, KB that are still kept after 30 days", lasting * scale, goal)


def _compacted_sizes(site: Deployment) -> dict[str, int]:
    in_use = "SELECT relname FROM pg_stat_user_tables WHERE pg_relation_size(relid) > 0"
    for (table,) in site.database.execute(in_use).fetchall():
        site.database.execute(sql.SQL("VACUUM FULL {}").format(sql.Identifier(table)))
    sizes = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
    return dict(site.database.execute(sizes).fetchall())
