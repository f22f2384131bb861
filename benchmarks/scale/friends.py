"""A friend for every player, and 500 for the regular, of whom half are online and 25 playing."""

from collections.abc import Iterator
from itertools import count

from accounts.friends.models import Friendship, InviteLink, Privacy
from accounts.presence.attendance import Attendance
from accounts.presence.models import Presence, Process
from accounts.sanctions.models import Sanction
from benchmarks.scale import bulk, core, ladders
from benchmarks.scale.bulk import PLAYER, bulk_id, bulk_name
from benchmarks.scale.site import Probe, Site, statements_of
from games.play.snapshots import Occupant
from games.play.starting import lobby

TITLE = "Friends"
NEEDS = [core.fill_players, ladders.fill_board]

FRIENDS, PLAYING = 500, 25
# Lower numbers are left to other probes, which block and sanction them.
FIRST_FRIEND = 20


def _friends_among(size: int) -> range:
    """Spread over the whole table, as real ones are."""
    return range(FIRST_FRIEND, size, max(1, (size - FIRST_FRIEND) // FRIENDS))[:FRIENDS]


def fill(size: int) -> None:
    friends, regular = _friends_among(size), "bulk_id('player', 0)"
    regulars = f"generate_series({friends.start}, {friends[-1]}, {friends.step}) AS n"
    everyone = f"generate_series({FIRST_FRIEND}, {size - 1}) AS n"
    for source, player, other in [
        (regulars, regular, PLAYER),
        (regulars, PLAYER, regular),
        (everyone, PLAYER, "bulk_id('player', n # 1)"),
    ]:
        bulk.insert(Friendship, source, player=player, other=other, status="'friend'")
    bulk.insert(Privacy, f"{everyone} WHERE n %% 3 = 0", player=PLAYER, friends_may_watch="true")
    bulk.insert(InviteLink, size // 100, player=PLAYER, code="md5(n::text)")
    bulk.insert(
        Sanction, f"{everyone} WHERE n %% 100 = 99 AND n <> ALL(%(friends)s)",
        {"friends": list(friends)}, id="bulk_id('ban', n)", player=PLAYER, scope="'sign_in'",
        reason="'Cheating.'", imposed_by=regular, is_enforced="true",
    )  # fmt: skip

    process = "bulk_id('process', 0)"
    bulk.insert(Process, 1, id=process, alive_until="now() + interval '1 day'")
    online = f"{everyone} WHERE n %% 50 = 0 OR n = ANY(%(friends)s)"
    bulk.insert(Presence, online, {"friends": list(friends[::2])}, player=PLAYER, process=process)


def probes(site: Site) -> Iterator[Probe]:
    regular, board = site.regular, f"{ladders.LADDER}/standings/friends"
    site.house.inside(_start_games, site.size)
    for label, path in {
        f"/me/friends, all {FRIENDS} with presence": f"/me/friends?limit={FRIENDS}",
        "/players?name=, which every name fits": "/players?name=b",
        "/players?name=, which one name fits": f"/players?name={bulk_name(7)}",
        "/ladders/{slug}/standings/friends": board,
    }.items():
        yield site.counted_get(label, path)
    yield Probe(
        "A player with 500 friends comes online",
        lambda: site.house.inside(_come_online),
        queries=site.house.inside(statements_of, _come_online),
    )
    yield site.get("/me/opponents", "/me/opponents")
    yield from _changes(site)
    yield site.page("admin: a player with friends", f"/admin/accounts/player/{regular.id}/change/")


def _changes(site: Site) -> Iterator[Probe]:
    regular, path = site.regular, f"/me/friends/{bulk_id('player', 11)}"
    numbers = count()

    def ask(_: object = None) -> object:
        return regular.call("PUT", path)

    def part(_: object = None) -> object:
        return regular.call("DELETE", path, expect=204)

    yield Probe("PUT /me/friends/{id}", ask, prepare=part)
    yield Probe("DELETE /me/friends/{id}", part, prepare=ask)
    yield site.get("/me/privacy", "/me/privacy")
    yield Probe("PUT /me/invite-link", lambda: regular.call("PUT", "/me/invite-link"))
    code = regular.call("PUT", "/me/invite-link")["code"]
    yield site.get("/invite-links/{code}", f"/invite-links/{code}")
    yield Probe(
        "PATCH /me, with a new name",
        lambda player: player.call("PATCH", "/me", {"name": f"renamed {next(numbers)}"}),
        prepare=site.house.server.player,
    )


def _start_games(size: int) -> None:
    terms = lobby.terms_for("classic", "exhibition")
    for n in _friends_among(size)[::2][:PLAYING]:
        lobby.create_game(bulk_id("player", n), terms, [Occupant(cpu="easy")], turn_seconds=600)


def _come_online() -> None:
    Attendance().report({bulk_id("player", 0)})
