"""A rating and a match for every player, all on one ladder, and a block for one in ten."""

from collections.abc import Iterator
from typing import Any

from accounts.blocking.models import Block
from benchmarks.scale import bulk
from benchmarks.scale.bulk import GAME, OWNER, PLAYER, bulk_id
from benchmarks.scale.site import Probe, Site
from games.ladders.boards import board
from games.ladders.models import Career, Match, Meeting, RatingChange, Standing, Wait
from games.ladders.rating import skill
from games.ladders.selectors import season_of
from harness.client import Client

TITLE = "Ladders"

LADDER = "/ladders/rivals"


def fill(size: int) -> None:
    fill_board(size)
    params, at = _season_params(), f"bulk_time(n, {size})"
    about = {"match": GAME, "ladder": "%(ladder)s", "player": OWNER}
    bulk.insert(Match, size, params, game=GAME, ladder="%(ladder)s")
    bulk.insert(Wait, size, params, seconds="n %% 9", rating_gap="n %% 99", matched_at=at, **about)
    bulk.insert(
        RatingChange, size, params, season="%(season)s", reason="'game'", place="1",
        outcome="'win'", mu_before="25", sigma_before="3", rating_before="1500", mu_after="25.4",
        sigma_after="3", rating_after="1510", at=at, **about,
    )  # fmt: skip
    neighbour = f"bulk_id('player', (n + 1) %% {size})"
    bulk.insert(Meeting, size // 10, first=PLAYER, second=neighbour, at="now()")
    bulk.insert(Block, size // 10, blocker=PLAYER, blocked=neighbour)


def fill_board(size: int) -> None:
    """Ratings are normal. The regular's is low, so that nearly every player stands above them."""
    params = _season_params()
    normal = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"
    rated = f"""(SELECT n, CASE WHEN n = 0 THEN 1200 ELSE round(1500 + 200 * {normal}) END::bigint
                 AS rating FROM generate_series(0, {size - 1}) AS n) AS rated"""
    record = {"sigma": "3", "games": str(size), "wins": str(size // 2), "last_played_at": "now()"}
    bulk.insert(
        Standing, rated, params, player=PLAYER, season="%(season)s", rating="rating",
        mu=f"{skill.FIRST_MU} + (rating - {skill.FIRST_RATING})::float / {skill.POINTS_PER_MU}",
        sort_key=f"n - rating * {board.SORT_KEYS_A_RATING}", is_listed="true", **record,
    )  # fmt: skip
    bulk.insert(
        Career, Standing._meta.db_table, params, player="player_id", ladder="%(ladder)s",
        season_number="1", mu="mu", **record,
    )  # fmt: skip
    board.relist(params["ladder"])


def _season_params() -> dict[str, Any]:
    season = season_of("rivals")
    return {"ladder": season.ladder_id, "season": season.pk}


def probes(site: Site) -> Iterator[Probe]:
    regular, standings = site.regular, f"{LADDER}/standings"
    # From the middle of the board, where equal ratings are thickest.
    deep = regular.get(f"{standings}?max_rating=1500&limit=5")["next"].replace("=5&", "=50&")
    yield site.get("/ladders", "/ladders")
    yield site.get("/ladders/{slug}", LADDER)
    yield site.get("/ladders/{slug}/seasons", f"{LADDER}/seasons")
    yield site.get("/ladders/{slug}/standings, the top page", standings)
    yield site.get("/ladders/{slug}/standings, a deep page", deep)
    yield site.get("/ladders/{slug}/standings/around-me", f"{standings}/around-me")
    yield site.get("/ladders/{slug}/standings/me", f"{standings}/me")
    for path in ("", "/games", "/rating-history", "/rating-history?ladder=classic"):
        yield site.get(f"/players/{{id}}{path}", f"/players/{regular.id}{path}")
    yield from _queue_probes(site.regular)
    yield _quick_play_probe(site.regular)
    yield from _block_probes(site.regular)

    ladder_id, season_id = site.house.inside(_ids)
    yield site.page("admin: ladders", "/admin/ladders/ladder/")
    yield site.page("admin: a ladder", f"/admin/ladders/ladder/{ladder_id}/change/")
    yield site.page("admin: its queue", f"/admin/ladders/ladder/{ladder_id}/ladder-activity/")
    yield site.page("admin: quick play", "/admin/quick-play/")
    yield site.page("admin: seasons", "/admin/ladders/season/")
    yield site.page("admin: a season", f"/admin/ladders/season/{season_id}/change/")
    yield site.page(
        "admin: the form to close it", f"/admin/ladders/season/{season_id}/close-season/"
    )


def _queue_probes(player: Client) -> Iterator[Probe]:
    path = f"{LADDER}/queue"

    def join(_: object = None) -> object:
        return player.post(path)

    def leave(_: object = None) -> object:
        return player.call("DELETE", path, expect=204)

    yield Probe("POST /ladders/{slug}/queue", join, prepare=leave)
    yield Probe("GET /ladders/{slug}/queue", lambda _: player.get(path), prepare=join)
    yield Probe("DELETE /ladders/{slug}/queue", leave, prepare=join)


def _quick_play_probe(player: Client) -> Probe:
    def ask(_: object = None) -> Any:
        return player.post("/quick-play", {"ruleset": "rivals", "turn_seconds": 3600}, expect=201)

    return Probe(
        "POST /quick-play", ask, prepare=lambda: player.post(f"/games/{ask()['id']}/decline")
    )


def _block_probes(player: Client) -> Iterator[Probe]:
    path = f"/me/blocks/{bulk_id('player', 9)}"

    def block(_: object = None) -> object:
        return player.call("PUT", path)

    def unblock(_: object = None) -> object:
        return player.call("DELETE", path, expect=204)

    yield Probe("GET /me/blocks", lambda: player.get("/me/blocks"))
    yield Probe("PUT /me/blocks/{id}", block, prepare=unblock)
    yield Probe("DELETE /me/blocks/{id}", unblock, prepare=block)


def _ids() -> tuple[int, str]:
    season = season_of("rivals")
    return season.ladder_id, str(season.pk)
