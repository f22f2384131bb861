from uuid import UUID

import pytest
from django.db import transaction

from accounts import inbox
from common import clock
from common.realtime import wakeups
from common.signals import backup_restored
from economy.notices import CoinsAdjusted
from tests.games.play.small_games import invite


def restore():
    backup_restored.send(None, made_at=clock.now())


def cursor_of(player):
    return player.get("/me/overview")["cursor"]


def cursor_that_a_restore_takes_back(host, guest):
    with transaction.atomic():
        for _ in range(4):
            invite(host, guest)
        cursor = cursor_of(guest)
        transaction.set_rollback(True)
    return cursor


def games_announced(player, *, after):
    return [event["game"] for event in player.get(f"/me/events?after={after}")["events"]]


@pytest.mark.parametrize("in_the_backup", [0, 1])
def test_a_cursor_from_before_a_restore_hides_nothing_new(ada, bob, in_the_backup):
    old = [invite(ada, bob)["id"] for _ in range(in_the_backup)]
    cursor = cursor_that_a_restore_takes_back(ada, bob)

    restore()

    assert games_announced(bob, after=cursor) == []
    new = invite(ada, bob)["id"]
    assert games_announced(bob, after=cursor) == [new]
    assert games_announced(bob, after=0) == [*old, new]
    assert games_announced(bob, after=cursor_of(bob)) == []


def test_nor_does_one_from_an_earlier_restore_of_the_same_backup(ada, bob, workers):
    with transaction.atomic():
        restore()
        cursor = cursor_that_a_restore_takes_back(ada, bob)
        transaction.set_rollback(True)
    workers.wait(2)

    restore()

    new = invite(ada, bob)["id"]
    assert games_announced(bob, after=cursor) == [new]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_events_come_in_pages_only_past_ten_thousand(ada):
    inbox.notify([(UUID(ada.id), CoinsAdjusted(1, "A gift"))] * 10_001)

    def seqs(after):
        return [event["seq"] for event in ada.get(f"/me/events?after={after}")["events"]]

    assert seqs(0) == list(range(1, 10_001))
    assert seqs(1) == list(range(2, 10_002))
    assert seqs(10_000) == [10_001]


@pytest.fixture
def woken(ada, bob, monkeypatch, django_capture_on_commit_callbacks):
    """The wake-ups of three invitations to Bob."""
    heard = []
    monkeypatch.setitem(wakeups.receivers, inbox.TOPIC, heard.extend)
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(3):
            invite(ada, bob)
    return heard


def test_wake_ups_carry_the_notices_just_as_they_are_stored(woken, bob):
    def plain(notices):
        return [(seq, bytes(json)) for seq, json in notices]

    stored = inbox.slice_after(UUID(bob.id), 0)

    assert len(stored) == 3
    assert plain(inbox.carried(woken, 0)) == plain(stored)


def test_wake_ups_with_a_gap_or_out_of_order_carry_nothing(woken):
    first, second, third = woken
    polled = wakeups.Wakeup(second.key, second.version)

    for news in ([second], [first, third], [second, first, third], [first, polled]):
        assert inbox.carried(news, 0) == []
