"""Requests that arrive together get the answers that they would have got one at a time."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from uuid import UUID, uuid4

import psycopg
import pytest
from asgiref.sync import async_to_sync
from django.db import connection, transaction
from django.test import RequestFactory
from django.urls import resolve

from accounts.auth import tokens
from accounts.models import Device, Player
from accounts.sanctions import services as sanctions
from common.models import KeptAnswer
from games.ladders.models import Ticket
from games.ladders.queueing import matchmaking, queues
from games.ladders.selectors import ladder_named
from games.play import store
from games.play.models import Game
from games.play.starting import lobby
from tests.games.ladders.ranked import match, play, queue, ticket

QUEUE = "/ladders/rivals/queue"


def request(player, path, *, method="POST", body=None, key=None):
    headers = {"Authorization": f"Bearer {player.token}"} if player else {}
    headers |= {"Idempotency-Key": key} if key else {}
    sent = "" if body is None else json.dumps(body)
    return RequestFactory().generic(method, f"/api/v1{path}", sent, headers=headers)


def refresh(token, **more):
    return request(None, "/auth/refresh", body={"refresh_token": token, **more})


def together(*requests):
    """Each one's status and JSON."""

    async def send():
        found = [(resolve(each.path), each) for each in requests]
        return await asyncio.gather(*(to.func(each, **to.kwargs) for to, each in found))

    return [(answer.status_code, json.loads(answer.content)) for answer in async_to_sync(send)()]


def statuses(answers):
    return [status for status, _ in answers]


def signed_in(player):
    return tokens.sign_in(Player.objects.get(pk=player.id)).refresh_token


def test_a_refusal_in_a_group_of_tickets_touches_no_neighbour(api, ada, bob):
    answers = together(
        request(ada, QUEUE),
        request(api.guest(), QUEUE),
        request(ada, QUEUE),
        request(bob, "/ladders/nowhere/queue"),
        request(bob, "/ladders/classic/queue"),
    )

    assert statuses(answers) == [200, 403, 200, 404, 200]
    assert answers[0][1]["queued_at"] == answers[2][1]["queued_at"]
    assert sorted(Ticket.objects.values_list("ladder__slug", flat=True)) == ["classic", "rivals"]


def test_each_ticket_of_a_group_knows_its_own_last_opponent(api, ada, bob):
    cy = api.player()
    play(ada, bob), play(ada, cy)

    together(*(request(player, QUEUE) for player in (ada, bob, cy)))

    found = {str(each.pk): each.last_opponents for each in Ticket.objects.all()}
    assert found == {ada.id: [cy.id], bob.id: [ada.id], cy.id: [ada.id]}


def test_a_table_that_joins_together_is_dealt_once(api):
    players = [api.player() for _ in range(4)]
    game_id = match(*players)
    path = f"/games/{game_id}/join"

    answers = together(
        *(request(player, path) for player in (players[0], api.player(), *players)),
        request(players[0], f"/games/{uuid4()}/join"),
    )

    assert statuses(answers) == [200, 403, 200, 200, 200, 200, 404]
    assert answers[5][1]["hand"] == players[3].view(game_id)["hand"]
    events = [event["type"] for event in players[0].get(f"/games/{game_id}/events")["events"]]
    assert (events.count("join"), events.count("deal")) == (4, 1)


def test_keys_are_honoured_within_a_group_and_after_it(api, ada, bob):
    path = f"/games/{match(ada, bob)}/join"

    first, copy, stranger, plain = together(
        request(ada, path, key="tap"),
        request(ada, path, key="tap"),
        request(api.player(), path, key="tap"),
        request(bob, path),
    )

    assert statuses([first, stranger, plain]) == [200, 403, 200]
    assert (first[1]["status"], plain[1]["status"]) == ("waiting", "active")
    assert [first, first] == [copy, *together(request(ada, path, key="tap"))]
    assert [str(kept.player_id) for kept in KeptAnswer.objects.all()] == [ada.id]


def test_a_reused_key_gives_no_ticket(ada, bob):
    together(request(ada, QUEUE, key="tap"))
    ada.call("DELETE", QUEUE, expect=204)

    again, other, _ = together(
        request(ada, QUEUE, key="tap"),
        request(ada, "/ladders/classic/queue", key="tap"),
        request(bob, QUEUE, key="tap"),
    )

    assert (again[0], other[1]["code"]) == (200, "idempotency_key_reused")
    assert [str(each.pk) for each in Ticket.objects.all()] == [bob.id]


def test_each_refresh_of_a_group_keeps_to_its_own_sign_in(ada, bob):
    adas, bobs = signed_in(ada), signed_in(bob)
    later = tokens.refresh(adas).refresh_token

    answers = together(
        refresh(bobs, client_id="another"), refresh("mh_unknown"), refresh(later), refresh(bobs)
    )

    assert statuses(answers) == [401, 401, 200, 200]
    assert [pair["player"]["id"] for _, pair in answers[2:]] == [ada.id, bob.id]
    assert statuses(together(refresh(bobs), refresh(adas))) == [200, 401]


@pytest.mark.parametrize("scope", ["sign_in", "ranked"])
def test_a_sanction_bites_within_a_group(api, ada, bob, scope):
    if scope == "ranked":
        requests = [request(player, QUEUE) for player in (ada, bob)]
    else:
        requests = [refresh(signed_in(player)) for player in (ada, bob)]
    staff, player = (Player.objects.get(pk=each.id) for each in (api.staff(), ada))
    sanctions.impose(staff=staff, player=player, scope=scope, reason="Rude.", length=None)

    (_, refusal), (status, _) = together(*requests)

    assert (refusal["code"], status) == ("sanctioned", 200)


def test_each_player_of_a_group_sees_only_their_own(api, ada, bob):
    game, waiting = ada.start_game("classic", bob), api.player()
    queue(waiting)
    players = (ada, bob, waiting)

    overviews = together(*(request(player, "/me/overview", method="GET") for player in players))
    polls = together(*(request(player, QUEUE, method="GET") for player in players))

    hands = [[each["hand"] for each in overview["games"]] for _, overview in overviews]
    assert hands == [[ada.view(game["id"])["hand"]], [bob.view(game["id"])["hand"]], []]
    assert [bool(overview["ticket"]) for _, overview in overviews] == [False, False, True]
    assert statuses(polls) == [404, 404, 200]


@pytest.mark.postgresql_only
def test_twelve_arrive_in_as_many_statements_as_two(api, monkeypatch):
    statements, execute = [], psycopg.Cursor.execute

    def counted(cursor, sql, *args, **kwargs):
        statements.append(sql)
        return execute(cursor, sql, *args, **kwargs)

    def arrive(count):
        players = [api.player() for _ in range(count)]
        refreshes = [refresh(signed_in(player)) for player in players]
        with monkeypatch.context() as patch:
            patch.setattr(psycopg.Cursor, "execute", counted)
            answers = together(*refreshes)
            answers += together(*(request(p, "/me/overview", method="GET") for p in players))
            answers += together(*(request(p, QUEUE, key="queue") for p in players))
            matchmaking.run_pass()
            polls = together(*(request(p, QUEUE, method="GET") for p in players))
            paths = [f"/games/{found['game']}/join" for _, found in polls]
            answers += together(
                *(request(p, path, key="join") for p, path in zip(players, paths, strict=True))
            )
        assert set(statuses(answers)) == {200}
        return len(statements)

    for_two = arrive(2)

    assert arrive(12) == 2 * for_two


@contextmanager
def locked_elsewhere(rows):
    with ThreadPoolExecutor(1) as thread:
        block = transaction.atomic()
        thread.submit(block.__enter__).result()
        assert thread.submit(list, rows.select_for_update(no_key=True)).result()
        try:
            yield
        finally:
            thread.submit(block.__exit__, None, None, None).result()
            thread.submit(lambda: connection.close()).result()


@pytest.mark.postgresql_only
def test_a_group_waits_for_no_lock(committing_db, api, ada, bob):
    held, free = UUID(ada.id), UUID(bob.id)
    with locked_elsewhere(Player.objects.filter(pk=held)):
        wishes = dict.fromkeys([held, free], queues.Wish(ladder_named("rivals")))
        assert list(queues.enqueue_at_once(wishes)) == [free]

    requests = [(signed_in(ada), None), (signed_in(bob), None)]
    with locked_elsewhere(Device.objects.filter(player=held)):
        assert [bool(pair) for pair in tokens.refresh_at_once(requests)] == [False, True]

    game_id = UUID(match(ada, bob))
    with locked_elsewhere(Game.objects.filter(pk=game_id)):
        assert lobby.join_at_once([(held, game_id), (free, game_id)]) == [None, None]
    assert (store.load_game(game_id).version, ticket(ada)["status"]) == (0, "matched")
