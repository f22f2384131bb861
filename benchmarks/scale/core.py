"""Players, their sign-ins and inboxes, and finished games."""

import secrets
from collections.abc import Iterator
from datetime import timedelta

import msgspec

from accounts.models import Device, Inbox, Notice, Player, Token
from accounts.shapes import PlayerRef
from benchmarks.ours.scripts import write_script
from benchmarks.scale import bulk
from benchmarks.scale.bulk import (
    GAME,
    OWNERS_NUMBER,
    PLAYER,
    bulk_id,
    bulk_name,
)
from benchmarks.scale.site import Probe, Site
from common import clock
from games import rules
from games.play import packs, store, transitions
from games.play.api.playing import MoveRequest
from games.play.models import Game, PackedSteps, Seat
from games.play.snapshots import Change, GameSnapshot, Occupant
from harness.client import PASSWORD, Client

TITLE = "Accounts and games"

SHARE_WITH_EVENTS = 100
_NAME = "'bulk-' || lpad(({})::text, 7, '0')"
# Who sat at game n: the regular or player n, against one of the others.
_PLAYERS = (OWNERS_NUMBER, "1 + n %% (%(size)s - 1)")
_POSITION = {"hands": [["5H", "6H", "7H", "JK", "KD"], ["2C", "9S"]], "phase": "play"}


def fill(size: int) -> None:
    fill_players(size)
    _fill_games(size)


def fill_players(size: int) -> None:
    name, device = _NAME.format("n"), "bulk_id('device', n)"
    at = f"bulk_time(n, {size})"
    bulk.insert(
        Player, size, id=PLAYER, name=name, name_key=name, search_key=name, look_key=name,
        email=f"{name} || '@example.org'",
        password="'!'", created_at=at,
    )  # fmt: skip
    bulk.insert(Device, size, id=device, player=PLAYER, created_at=at)
    bulk.insert(
        Token, size, device=device, expires_at="now() + interval '1 day'",
        access_hash="sha256(int8send(n))", refresh_hash="sha256(int8send(-1 - n))",
    )  # fmt: skip
    bulk.insert(Inbox, size, player=PLAYER, last_seq="1")
    bulk.insert(Notice, size, player=PLAYER, seq="1", json="""'{"type":"bulk","seq":1}'""")


def _fill_games(size: int) -> None:
    """Copies of one real game, each with its own id and players."""
    changes = one_finished_game()
    game = changes[-1].game
    stored = store.encode(game)
    replacements = {game.id.bytes: f"uuid_send({GAME})"}
    for occupant, number in zip(game.seats, _PLAYERS, strict=True):
        assert occupant.player is not None
        replacements[occupant.player.id.bytes] = f"uuid_send(bulk_id('player', {number}))"
        replacements[occupant.player.name.encode()] = f"convert_to({_NAME.format(number)}, 'UTF8')"
    copy = "%(snapshot)s::bytea"
    for old, new in replacements.items():
        copy = f"overlay({copy} PLACING {new} FROM {stored.index(old) + 1})"

    params, at = {"size": size, "snapshot": stored}, f"bulk_time(n, {size})"
    # A profile lists ranked games alone, so the regular's are that.
    mode = f"CASE WHEN {OWNERS_NUMBER} = 0 THEN 'ranked' ELSE 'exhibition' END"
    bulk.insert(
        Game, size, params, id=GAME, ruleset="'classic'", mode=mode, created_at=at,
        settled_at=at, version=str(game.version), status="'finished'", snapshot=copy,
        is_packed="true",
    )  # fmt: skip
    assert game.state is not None
    assert game.state.result is not None
    for seat, number in enumerate(_PLAYERS):
        bulk.insert(
            Seat, size, params, game=GAME, number=str(seat), player=f"bulk_id('player', {number})",
            is_settled="true", place=str(game.state.result.places[seat]),
            score=str(game.state.result.scores[seat]),
        )  # fmt: skip
    pack = {"pack": packs.pack(store.encode(change.step) for change in changes)}
    source = f"generate_series(0, {size - 1}, {SHARE_WITH_EVENTS}) AS n"
    bulk.insert(PackedSteps, source, pack, game=GAME, version=str(game.version), pack="%(pack)s")


def one_finished_game() -> list[Change]:
    script, now = write_script("classic", seed=bytes(rules.SEED_BYTES)), clock.now()
    players = [PlayerRef(bulk_id("player", n), bulk_name(n)) for n in (1, 2)]
    game = GameSnapshot(
        id=bulk_id("game", 1),
        terms=script.terms,
        seats=tuple(Occupant(player) for player in players),
        turn_seconds=45,
        deadline=now + timedelta(minutes=1),
    )
    changes = []
    for seat, player in enumerate(players):
        changes.append(transitions.join(game, seat, player, now, seed=script.seed))
        game = changes[-1].game
    for request in script.requests:
        moves = msgspec.json.decode(request.body, type=MoveRequest).moves
        changes.append(transitions.play(changes[-1].game, request.seat, moves, now))
    return changes


def probes(site: Site) -> Iterator[Probe]:
    yield from _account_probes(site)
    yield from _game_probes(site)
    yield site.page("GET /api/v1/openapi.json", "/api/v1/openapi.json")
    yield site.page("admin: players", "/admin/accounts/player/")
    yield site.page("admin: find a player", f"/admin/accounts/player/?q={bulk_name(7)}")
    yield site.page("admin: a player", f"/admin/accounts/player/{site.regular.id}/change/")
    yield site.page("admin: games", "/admin/play/game/")
    yield site.page("admin: a game", f"/admin/play/game/{bulk_id('game', 0)}/change/")
    yield site.command("token", bulk_name(7))
    record = site.house.server.directory / "record.json"
    record.write_bytes(site.regular.request("GET", f"/games/{bulk_id('game', 0)}/record").content)
    yield site.command("verify", str(record))


def _account_probes(site: Site) -> Iterator[Probe]:
    server = site.house.server
    anyone, member = Client(server.http), server.player()
    credentials = {"name": member.name, "password": PASSWORD}
    yield Probe("POST /auth/guest", server.guest)
    yield Probe("POST /auth/register", server.player)
    yield Probe("POST /auth/login", lambda: anyone.post("/auth/login", credentials))
    yield Probe(
        "POST /auth/refresh",
        lambda token: anyone.post("/auth/refresh", {"refresh_token": token}),
        prepare=lambda: anyone.post("/auth/guest", expect=201)["refresh_token"],
    )
    yield Probe(
        "POST /auth/logout", lambda guest: guest.post("/auth/logout", expect=204), server.guest
    )
    yield site.get("/me", "/me")
    yield site.get("/me/events", "/me/events")


def _game_probes(site: Site) -> Iterator[Probe]:
    regular, friend, old = site.regular, site.player(3), f"/games/{bulk_id('game', 0)}"

    def invite(host: Client, opponent: object = None, **options: object) -> dict[str, str]:
        game = {"ruleset": "rivals", "opponents": [opponent or {"player": regular.name}]}
        view: dict[str, str] = host.post("/games", game, expect=201, **options)
        return view

    yield site.get("/games", "/games")
    yield site.get("/games?status=waiting,active", "/games?status=waiting,active")
    yield site.get("/games?status=aborted", "/games?status=aborted")
    yield site.get("/games/{id}", old)
    yield site.get("/games/{id}/events", f"{old}/events")
    yield site.get("/games/{id}/record", f"{old}/record")
    guest = site.house.server.guest
    yield Probe(
        "POST /games, with an Idempotency-Key",
        lambda host: invite(host, headers={"Idempotency-Key": secrets.token_hex()}),
        prepare=guest,
    )
    yield Probe(
        "POST /games/{id}/join",
        lambda view: regular.post(f"/games/{view['id']}/join"),
        prepare=lambda: invite(guest()),
    )
    yield Probe(
        "POST /games/{id}/decline",
        lambda view: regular.post(f"/games/{view['id']}/decline"),
        prepare=lambda: invite(guest()),
    )
    yield Probe(
        "POST /games/join",
        lambda view: regular.post("/games/join", {"code": view["code"]}),
        prepare=lambda: invite(guest(), {"open": True}),
    )

    view = regular.start_game("classic", friend, turn_seconds=600)
    mover = regular if view["seat"] == view["you"] else friend
    mover.move(view, {"type": "draw", "from": "stock"})
    yield site.get("/games/{id}/hints", f"/games/{view['id']}/hints", mover)
    simulation = {"position": _POSITION, "moves": [{"type": "meld", "cards": ["5H", "6H", "JK"]}]}
    yield Probe(
        "POST /rulesets/{ruleset}/simulate",
        lambda: regular.post("/rulesets/classic/simulate", simulation),
    )
