import re
from datetime import timedelta

import pytest
from django.db import connection

from accounts.clients import encryption
from accounts.service_keys import services as keys
from accounts.service_keys.models import ServiceKey
from common import clock
from common.admin import url_of
from common.models import KeptAnswer
from operations.feed import events, log
from operations.webhooks import admin as pages
from operations.webhooks import delivery, sending, services
from operations.webhooks.models import Attempt, Retry, Webhook
from tests.operations.feed.test_feed import DAY, happen, players_in

embedded_only = pytest.mark.embedded_only


@pytest.fixture
def key(key_with):
    return key_with("feed")


@pytest.fixture
def receiver(new_receiver, key, workers):
    subscribed = new_receiver()
    subscribed.path = subscribed.subscribe(key, types=["player.registered"])
    return subscribed


def test_each_new_event_is_posted_as_the_feed_has_it(key, new_receiver, workers):
    happen()
    every, some = new_receiver(), new_receiver()
    every.subscribe(key)
    some.subscribe(key, types=["server.restored"])
    happen(20)
    log.write([events.ServerRestoredData(clock.now())])

    for _ in range(2):
        workers.sweep()

    _, *news = key.get("/feed")["events"]
    assert sorted(every.accepted, key=news.index) == news
    assert (some.accepted, every.unverified) == (news[-1:], 0)


def test_tries_back_off_for_three_days_and_then_it_is_switched_off(
    key, receiver, workers, admin_as
):
    receiver.answer = lambda _: 500
    written = happen()
    workers.sweep()
    tries = []
    for _ in range(7):
        workers.wait_and_sweep(10.1)
        tries.append(len(receiver.heard))
    assert tries == [2, 2, 3, 3, 3, 3, 4]
    workers.wait_and_sweep(3 * DAY - 3600)
    assert key.get(receiver.path)["on"]

    workers.wait_and_sweep(3600)
    written += happen()
    workers.wait_and_sweep(3600)

    assert len(receiver.heard) == 6
    assert "switched off. An event could not be" in admin_as("administrator").read("/admin/")
    latest = key.get(f"{receiver.path}/attempts")["results"][0]
    assert (latest["number"], latest["status"], latest["delivered"]) == (6, 500, False)

    receiver.answer = lambda _: 204
    key.post(f"{receiver.path}/switch-on")
    workers.sweep()
    assert set(players_in(receiver.accepted)) > set(written)  # The administrator registered too.
    assert not Retry.objects.exists()


@embedded_only
@pytest.mark.parametrize("was_tried", [False, True])
def test_staff_are_told_of_events_that_were_pruned_unsent(
    key, receiver, new_receiver, workers, admin_as, was_tried
):
    receiver.answer, uninterested = (lambda _: 500), new_receiver()
    others = uninterested.subscribe(key, types=["game.voided"])
    key.post(f"{others}/switch-off")
    happen()
    if was_tried:
        workers.sweep("deliver_webhooks")
    key.post(f"{receiver.path}/switch-off")
    (lost,) = key.get("/feed?types=player.registered")["events"]

    workers.wait(31 * DAY)
    workers.sweep("forget_old_feed_events")

    webhook, administrator = Webhook.objects.get(url=receiver.url), admin_as("administrator")
    for page in (url_of(webhook), pages.SwitchOn.url(webhook)):
        assert "were never delivered" in administrator.read(page)
    assert key.post(f"{receiver.path}/switch-on")["missed_until"] == lost["at"]
    assert key.post(f"{others}/switch-on")["missed_until"] is None


@embedded_only
def test_a_dead_receiver_gathers_few_retries_and_loses_nothing(receiver, workers, monkeypatch):
    monkeypatch.setattr(delivery, "BATCH", 4)
    monkeypatch.setattr(delivery, "FAILURES_BEFORE_RESTING", 4)
    receiver.answer, written = (lambda _: 503), happen(20)

    workers.sweep()
    assert Retry.objects.count() == 4
    workers.wait_and_sweep(31)
    assert Retry.objects.count() == 5

    receiver.answer = lambda _: 204
    workers.wait_and_sweep(21)
    assert sorted(players_in(receiver.accepted)) == sorted(written)


@embedded_only
def test_one_that_hangs_delays_no_other(key, new_receiver, workers, monkeypatch):
    """The hanging one is let go only once the healthy one has had several batches."""
    monkeypatch.setattr(delivery, "BATCH", 2)
    hanging, healthy, ended = new_receiver(lambda _: None), new_receiver(), []
    path = hanging.subscribe(key)
    healthy.subscribe(key)

    def answer(_):
        if len(healthy.heard) == 5:
            hanging.is_closing.set()
        return 204

    def save(batch, save=delivery._save):
        ended.append(batch.webhook.url)
        save(batch)

    healthy.answer = answer
    monkeypatch.setattr(delivery, "_save", save)
    happen(6)
    workers.sweep()

    assert ended[:2] == [healthy.url] * 2
    assert {each["status"] for each in key.get(f"{path}/attempts")["results"]} == {None}


@embedded_only
def test_what_a_batch_had_no_time_for_goes_in_the_next(receiver, workers, monkeypatch):
    def send_only_two(webhook, secrets, messages, send=sending.send):
        send(webhook, secrets, messages[:2])

    monkeypatch.setattr(sending, "send", send_only_two)
    written = happen(5)

    workers.sweep()

    assert sorted(players_in(receiver.accepted)) == sorted(written)


@embedded_only
def test_events_that_keep_failing_hold_up_no_news(receiver, workers, monkeypatch):
    def send_only_one(webhook, secrets, messages, send=sending.send):
        send(webhook, secrets, messages[:1])

    monkeypatch.setattr(sending, "send", send_only_one)
    receiver.answer, stubborn = (lambda _: 500), happen()
    for _ in range(3):
        workers.wait_and_sweep(21)
    lately_failed = happen()
    workers.sweep()
    receiver.answer, news = (lambda _: 204), happen()

    workers.wait_and_sweep(41)

    assert players_in(receiver.accepted) == lately_failed + news + stubborn


def test_a_dead_workers_batch_is_sent_again_and_a_replay_is_not_saved_over(key, receiver, workers):
    started, written = clock.now(), happen()
    (abandoned,) = delivery._begin_batches()
    abandoned.result()
    workers.sweep()
    assert players_in(receiver.accepted) == written

    workers.wait(delivery.LEASE.total_seconds())
    ((sent, batch),) = delivery._begin_batches().items()
    sent.result()
    key.post(f"{receiver.path}/replay", {"since": started.isoformat()}, expect=202)
    delivery._save(batch)
    workers.sweep()

    assert players_in(receiver.accepted) == written * 3


@embedded_only
def test_a_secret_rotates_without_a_gap(key, receiver, workers):
    def is_verified_by(secret):
        receiver.secret, before = secret, len(receiver.accepted)
        key.post(f"{receiver.path}/test", expect=202)
        workers.sweep()
        return len(receiver.accepted) > before

    secrets = [
        receiver.secret,
        *(key.post(f"{receiver.path}/rotate-secret")["secret"] for _ in "12"),
    ]

    assert list(map(is_verified_by, secrets)) == [True, True, True]
    workers.wait(DAY)
    assert list(map(is_verified_by, secrets)) == [False, False, True]
    assert not Retry.objects.exists()


@embedded_only
def test_a_secret_is_stored_only_encrypted_and_outlives_the_servers_key(
    key, new_receiver, workers, settings
):
    receiver, once = new_receiver(), {"headers": {"Idempotency-Key": "1"}, "expect": 201}
    made = key.post("/webhooks", {"url": receiver.url, "types": None}, **once)
    assert key.post("/webhooks", {"url": receiver.url}, **once) == made
    receiver.secret = made.pop("secret")

    assert key.get("/webhooks")["results"] == [made]
    assert KeptAnswer.objects.exists()
    assert receiver.secret[6:] not in "".join(connection.connection.iterdump())
    assert b"whsec" not in KeptAnswer.objects.get().body

    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new" * 20, [settings.SECRET_KEY]
    encryption.encrypt_again()
    settings.SECRET_KEY_FALLBACKS = []
    happen()
    workers.sweep()
    assert len(receiver.accepted) == 1

    settings.SECRET_KEY = "lost" * 20
    happen()
    workers.sweep()
    assert "another secret key" in key.get(f"/webhooks/{made['id']}")["off_because"]


@embedded_only
def test_a_key_has_its_own_webhooks_and_they_end_with_it(api, key_with, receiver, workers):
    staff = api.staff()
    keys.revoke(ServiceKey.objects.get(), actor_id=None, reason="Leaked")
    other = key_with("feed")
    assert other.get("/webhooks")["results"] == []
    other.post(f"{receiver.path}/rotate-secret", expect=404)

    workers.sweep()

    assert (receiver.heard, staff.get(receiver.path)["on"]) == ([], False)
    staff.post(f"{receiver.path}/switch-on")
    workers.sweep()
    assert receiver.heard
    staff.call("DELETE", receiver.path, expect=204)


@embedded_only
def test_the_address_is_checked_when_it_is_given_and_at_each_attempt(key, network, workers):
    for wrong in ({"url": "https://10.0.0.1/"}, {"url": "https://hook.test", "types": ["game"]}):
        assert key.post("/webhooks", wrong, expect=400)["field"].startswith(f"/{[*wrong][-1]}")
    made = key.post("/webhooks", {"url": "https://hook.test/"}, expect=201)
    network.names["hook.test"] = ["10.0.0.1"]
    happen()

    workers.sweep()

    (attempt,) = key.get(f"/webhooks/{made['id']}/attempts")["results"]
    assert "hook.test is not a public address" in attempt["answer"]
    assert network.dialled == []


@embedded_only
def test_the_admin_adds_tests_and_replays(admin_as, new_receiver, workers, monkeypatch):
    admin, receiver = admin_as("administrator"), new_receiver()
    workers.wait(3600)
    happen()
    workers.wait(3600)
    since, replayed = clock.now() - timedelta(minutes=5), happen()
    shown = admin.post(pages.AddWebhook.url(), {"url": f"{receiver.url}?<b>"}).text
    receiver.secret, webhook = re.search(r"whsec_[^<]+", shown)[0], Webhook.objects.get()

    admin.act(pages.SendTest.url(webhook))
    workers.sweep()
    admin.act(pages.Replay.url(webhook), since=f"{since:%Y-%m-%dT%H:%M}", reason="Lost")
    workers.sweep()

    test, *news = receiver.accepted
    assert (test["type"], players_in(news)) == ("webhook.test", replayed)
    page = admin.read(url_of(webhook))
    assert test["id"] in page
    assert not any(text in page for text in (receiver.secret, "?<b>"))

    monkeypatch.setattr(services, "ATTEMPTS_KEPT", 1)
    workers.sweep("forget_old_webhook_attempts")
    assert str(Attempt.objects.get().event) == news[0]["id"]
    admin.act(pages.SwitchOff.url(webhook), reason="Moving")
    assert "switched off" not in admin.read("/admin/")
    assert admin.act(pages.DeleteWebhook.url(webhook), reason="Moved").url == url_of(Webhook)
