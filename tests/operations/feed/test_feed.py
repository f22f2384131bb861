import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import msgspec
import pytest
from django.db import connection, transaction

from accounts import deletion
from common import clock
from common.ids import new_id
from common.signals import backup_restored
from config.openapi.document import _encoded
from games.ladders.models import RatingChange
from games.ladders.selectors import season_of
from games.play.workers import settlement
from operations.feed import cursors, events, log
from tests.economy.purchases.conftest import apple, pack  # noqa: F401
from tests.economy.purchases.stores import COINS
from tests.economy.purchases.test_app_store import NOTIFICATIONS, send
from tests.games.ladders import ranked
from tests.games.play.small_games import POSITION
from tests.games.tournaments.driver import ApiTournament

DAY = 24 * 3600


class Reader:
    def __init__(self, client, cursor="latest"):
        self.client, self.cursor = client, cursor
        self.news()

    def news(self, **query):
        page = self.client.get("/feed", params={"after": self.cursor, **query})
        msgspec.convert(page["events"], list[events.FeedEvent])
        self.cursor = page["cursor"]
        return page["events"]

    def data(self, kind):
        return [event["data"] for event in self.news(types=kind)]

    def refusal(self):
        return self.client.get(f"/feed?after={self.cursor}", expect=409)["code"]


@pytest.fixture
def reader(key_with, ada, bob):
    return Reader(key_with("feed"))


@pytest.fixture
def rewarded_wins(monkeypatch):
    """A win by resignation at the deal would earn nothing."""
    monkeypatch.setattr(RatingChange, "earns_rank", True)


def happen(count=1):
    """Gives the ids of the players that the new events name."""
    ids = [new_id() for _ in range(count)]
    log.write(events.PlayerRegisteredData(each) for each in ids)
    return list(map(str, ids))


def players_in(news):
    return [event["data"]["player"] for event in news]


def test_a_ranked_game_and_its_voiding(api, reader, ada, bob, rewarded_wins):
    staff = api.staff()
    staff.call("PATCH", "/economy/policy", {"ranked_win_reward": 7, "reason": "Test"})
    reader.news()
    game = ranked.finish(ada, bob)
    assert reader.news() == []

    settlement.settle(UUID(game))

    *ratings, paid, finished = (event["data"] for event in reader.news())
    assert {each["player"]: (each["outcome"], each["after"]) for each in ratings} == {
        ada.id: ("win", ranked.standing(ada)["rating"]),
        bob.id: ("loss", ranked.standing(bob)["rating"]),
    }
    assert {"player": ada.id, "house": None, "amount": 7, "balance": ada.balance()} in paid[
        "entries"
    ]
    told = [finished[name] for name in ("game", "mode", "from_position", "ladder", "rated")]
    assert told == [game, "ranked", False, "rivals", True]
    assert {seat["player"]: seat["place"] for seat in finished["seats"]} == {ada.id: 1, bob.id: 2}

    staff.post(f"/games/{game}/void", {"reason": "Fixed"})
    *ratings, reversal, voided = (event["data"] for event in reader.news())
    assert [each["reason"] for each in ratings] == ["void", "void"]
    assert (reversal["reverses"], voided["game"]) == (paid["transfer"], game)


@pytest.mark.embedded_only
def test_a_game_from_a_position_is_marked_and_an_aborted_one_left_out(reader, ada, bob, workers):
    ada.resign(ada.start_game("rivals", "easy", position=POSITION)["id"])
    invited = ada.post(
        "/games", {"ruleset": "rivals", "opponents": [{"player": "bob"}]}, expect=201
    )
    bob.post(f"/games/{invited['id']}/decline")
    workers.sweep()

    (told,) = reader.data("game.finished")
    assert (told["mode"], told["from_position"], told["rated"]) == ("demo", True, False)
    assert [seat["cpu"] for seat in told["seats"]] == [None, "easy"]


@pytest.mark.embedded_only
def test_tournaments_and_seasons(api, reader, ada, bob, workers):
    staff = api.staff()
    tournament = ApiTournament(staff, workers, rounds=1)
    tournament.enter(ada, bob)
    tournament.direct("start")
    (table,) = tournament.tables()
    tournament.correct("override", table, places=[2, 1], preview=True)
    tournament.correct("override", table, places=[1, 2])
    ApiTournament(staff).direct("cancel", reason="Rain")

    kinds = [f"tournament.{what}" for what in ("started", "finished", "cancelled")]
    news = reader.news(types=",".join(kinds))
    assert [event["type"] for event in news] == kinds
    assert news[1]["data"]["winners"] == [table["players"][0]["id"]]

    workers.wait_and_sweep((season_of("rivals").ends_at - clock.now()).total_seconds() + 1)
    workers.sweep()
    assert {"ladder": "rivals", "season": 1} in reader.data("season.closed")


@pytest.mark.embedded_only
def test_purchases(api, apple, reader, ada):  # noqa: F811
    bought = apple.transaction(ada)
    for _ in range(2):
        send(ada, apple.sign(bought))
    api.anonymous.post(NOTIFICATIONS, apple.notification("REFUND", bought))

    news = reader.news(types="purchase.credited,purchase.refunded")
    told = [(event["type"], event["data"]["coins"]) for event in news]
    assert told == [("purchase.credited", COINS), ("purchase.refunded", COINS)]


@pytest.mark.embedded_only
def test_a_players_life_is_told_with_no_name_or_reason(api, reader):
    staff, carol = api.staff(), api.player("carolina")
    staff.post(f"/players/{carol.id}/adjustments", {"amount": 5, "reason": "carolina"}, expect=201)
    sanction = {"scope": "ranked", "reason": "carolina", "seconds": 60}
    staff.post(f"/players/{carol.id}/sanctions", sanction, expect=201)
    deletion.delete_account(UUID(carol.id), actor_id=None)

    news = reader.news()
    hers = [event["type"] for event in news if event["data"].get("player") == carol.id]
    assert hers == ["player.registered", "player.sanctioned", "player.deleted"]
    assert "carolina" not in str(news)


def test_a_lifted_sanction_is_told_once(api, ada, reader):
    staff, ban = api.staff(), {"scope": "ranked", "reason": "Cheats", "seconds": 60}
    imposed = staff.post(f"/players/{ada.id}/sanctions", ban, expect=201)

    for _ in range(2):
        staff.post(f"/sanctions/{imposed['id']}/lift", {"reason": "A mistake"})

    began, ended = reader.news(types="player.sanctioned,player.sanction_lifted")
    assert ended["data"] == {"sanction": imposed["id"], "player": ada.id, "scope": "ranked"}
    assert began["data"] == ended["data"] | {"ends_at": imposed["ends_at"]}


def test_paging_and_types_miss_nothing(reader):
    written = happen(5)
    log.write([events.PlayerDeletedData(new_id(), guest=True)])
    written += happen(2)

    pages = [reader.news(limit=3, types="player.registered, game.voided") for _ in range(4)]

    assert [players_in(page) for page in pages] == [written[:3], written[3:6], written[6:], []]
    assert reader.client.get("/feed")["events"][0]["type"] == "coins.moved"


@pytest.mark.embedded_only
def test_bad_requests_and_callers(api, reader, ada, staff_with):
    for query in ("after=5", "after=%00", "types=game", "wait=61", "limit=0"):
        assert reader.client.get(f"/feed?{query}", expect=400)["field"] == f"/{query.split('=')[0]}"
    for caller in (ada, staff_with("economist")):
        caller.get("/feed", expect=403)
    api.anonymous.get("/feed", expect=401)


def test_an_old_cursor_is_told_only_if_it_has_missed_something(reader, workers):
    happen(2)
    caught_up = Reader(reader.client)
    workers.wait(29 * DAY)
    kept = happen()
    workers.wait(2 * DAY)

    workers.sweep("forget_old_feed_events")

    assert reader.refusal() == "cursor_expired"
    assert players_in(caught_up.news()) == players_in(reader.client.get("/feed")["events"]) == kept
    workers.wait(30 * DAY)
    workers.sweep("forget_old_feed_events")
    assert caught_up.news() == reader.client.get("/feed")["events"] == []


def test_a_cursor_from_before_a_restore_is_told(reader):
    backup_restored.send(sender=None, made_at=clock.now())

    assert reader.refusal() == "cursor_restored"
    assert reader.client.get("/feed")["events"][-1]["type"] == "server.restored"


def test_so_is_one_whose_events_a_failover_lost(reader):
    with transaction.atomic():
        happen(2)
        reader.news()
        transaction.set_rollback(True)

    assert reader.refusal() == "cursor_restored"
    happen(3)
    assert reader.refusal() == "cursor_restored"


@pytest.mark.postgresql_only
def test_a_slow_transaction_holds_up_nobody_and_is_not_missed(committing_db, api, reader):
    has_written, may_commit = threading.Event(), threading.Event()

    def slowly():
        with transaction.atomic():
            written = happen()
            has_written.set()
            may_commit.wait(60)
        connection.close()
        return written

    with ThreadPoolExecutor(1) as thread:
        slow = thread.submit(slowly)
        has_written.wait(60)
        quick = happen()
        news = reader.news()
        may_commit.set()

    assert (players_in(news), players_in(reader.news())) == (quick, slow.result())


def test_readers_among_writers_get_each_event_once(committing_db, api, reader, at_once):
    def write():
        return [each for _ in range(10) for each in transaction.atomic(happen)(3)]

    def read(cursor=reader.cursor):
        news, give_up_at = [], time.monotonic() + 60
        while len(news) < 90 and time.monotonic() < give_up_at:
            stretch, cursor = cursors.read_after(cursor, [], 20)
            news += [json.loads(event.json) for event in stretch.events]
        return news

    *written, news, the_others = at_once([write] * 3 + [read] * 2)

    assert news == the_others == reader.news()
    assert sorted(players_in(news)) == sorted(each for ids in written for each in ids)


@pytest.mark.embedded_only
def test_a_batch_of_settlements_is_one_insert_of_each_kind(
    api, rewarded_wins, django_assert_max_num_queries
):
    games = [UUID(ranked.finish(api.player(), api.player())) for _ in range(3)]

    with django_assert_max_num_queries(1000) as run:
        settlement.settle(*games)

    statements = [query["sql"] for query in run.captured_queries if "feed_" in query["sql"]]
    assert [sql.split()[0] for sql in statements] == ["INSERT"] * 3


@pytest.mark.embedded_only
def test_each_type_is_among_the_openapi_webhooks_and_in_the_docs(pytestconfig):
    described = msgspec.json.decode(_encoded())["webhooks"]
    page = (pytestconfig.rootpath / "docs/backends.md").read_text(encoding="utf-8")

    assert described.keys() == {*events.TYPES, "webhook.test"}
    assert [name for name in described if f"`{name}`" not in page] == []
