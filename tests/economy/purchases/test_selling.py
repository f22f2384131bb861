"""Who may sell and buy, and what staff see of it."""

import json
from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse

from accounts.auth import tokens
from accounts.clients import mobile_extra
from accounts.models import Player
from accounts.sanctions.services import impose
from common.admin import url_of
from economy.purchases.models import AppStoreSeller, GooglePlaySeller, Pack, Purchase
from harness.client import Client
from tests.accounts.google_stand_in import service_account_file
from tests.accounts.outside_apps import new_app
from tests.economy.purchases.stores import API_KEY, COINS, PACKAGE, PRODUCT
from tests.fixtures.staff import appoint
from tests.games.rules.test_docs import code_blocks

pytestmark = pytest.mark.embedded_only

RECEIPT = {"signed_transaction": "x"}


def test_the_stores_are_off_until_set_up(api, ada):
    google = {"product_id": PRODUCT, "purchase_token": "x"}
    answers = [
        ada.get("/packs?store=apple", expect=409),
        ada.post("/me/purchases/apple", RECEIPT, expect=409),
        ada.post("/me/purchases/google", google, expect=409),
        api.anonymous.post("/stores/apple/notifications/nobody", {"signedPayload": ""}, expect=409),
    ]

    assert {answer["code"] for answer in answers} == {"not_configured"}
    assert "Google Play purchases" in answers[2]["detail"]


def test_a_missing_extra_is_named(apple, ada, admin_as, monkeypatch):
    monkeypatch.setattr(mobile_extra, "is_installed", lambda: False)
    form = reverse("admin:edit_appstoreseller", args=["built-in"])

    assert "meldhouse[mobile]" in ada.post("/me/purchases/apple", RECEIPT, expect=409)["detail"]
    assert (
        "meldhouse[mobile]" in admin_as("administrator").act(form, bundle_id="a", apple_id=1).text
    )


def test_selling_needs_the_apps_own_credentials_approval_and_packs(api, apple, ada):
    app = new_app()
    token = tokens.sign_in(Player.objects.get(pk=ada.id), app_id=app.pk).access_token
    in_app = Client(api.http, token)
    receipt = {"signed_transaction": apple.sign(apple.transaction(ada, bundleId="com.example.b"))}

    def refusal(status):
        return in_app.post("/me/purchases/apple", receipt, expect=status)["code"]

    assert refusal(409) == "not_configured"
    AppStoreSeller.objects.create(app=app, bundle_id="com.example.b", apple_id=7, **API_KEY)
    assert refusal(403) == "not_approved_to_sell"
    AppStoreSeller.objects.update(may_sell=True)
    assert refusal(422) == "no_such_pack"
    Pack.objects.create(app=app, product_id=PRODUCT, coins=5, on_sale=False)
    assert in_app.get("/packs?store=apple")["results"] == []
    assert in_app.post("/me/purchases/apple", receipt)["coins"] == 5


def test_guests_and_frozen_wallets_are_offered_nothing(api, apple, ada):
    paid = {"signed_transaction": apple.sign(apple.transaction(ada))}
    player = Player.objects.get(pk=ada.id)
    impose(staff=appoint("moderator"), player=player, scope="wallet", reason="Fraud", length=None)

    assert api.guest().get("/packs?store=apple", expect=403)["code"] == "registration_required"
    assert ada.get("/packs?store=apple", expect=403)["code"] == "sanctioned"
    assert ada.post("/me/purchases/apple", paid)["coins"] == COINS


def test_staff_set_up_a_store_and_its_packs(api, ada, admin_as):
    administrator, economist = admin_as("administrator"), admin_as("economist")
    form = reverse("admin:edit_googleplayseller", args=["built-in"])
    fields = {"package_name": PACKAGE, "may_sell": "on"}
    pack = {"app": "built-in", "product_id": PRODUCT, "coins": 700, "on_sale": "on"}
    add = reverse("admin:purchases_pack_add")

    assert "JSON key file" in administrator.act(form, **fields, service_account="{}").text
    administrator.act(form, **fields, service_account=service_account_file())
    assert admin_as("support").post(add, pack).status_code == 403
    assert administrator.post(add, pack | {"coins": 1}).status_code == 302
    assert economist.post(url_of(Pack.objects.get()), pack).status_code == 302

    assert ada.get("/packs?store=google")["results"] == [
        {"product_id": PRODUCT, "coins": 700, "bonus": 0}
    ]
    assert PRODUCT in economist.read(url_of(Pack.objects.get()))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT service_account FROM {GooglePlaySeller._meta.db_table}")
        assert "PRIVATE KEY" not in cursor.fetchone()[0]


def test_support_finds_a_purchase_and_its_refund(google, ada, admin_as, workers):
    kept, refunded, unsent = (google.buy(ada) for _ in range(3))
    orders = [ada.post("/me/purchases/google", r)["order_id"] for r in (kept, refunded)]
    google.void(refunded)
    google.void(unsent)
    workers.sweep("take_back_voided")
    support = admin_as("support")

    def listed(url, **query):
        page = support.read(url, **query)
        return [order for order in orders if f">{order}<" in page or f"order {order}<" in page]

    assert listed(url_of(Purchase), q="ada") == listed(url_of(Player, ada.id)) == orders
    assert listed(url_of(Purchase), q=orders[0]) == orders[:1]
    assert listed(url_of(Purchase), show="refunded") == orders[1:]
    assert "Refund by Google Play" in support.read(url_of(Purchase.objects.get(order_id=orders[1])))
    assert "No receipt" in support.read(url_of(Purchase.objects.get(player=None)))


def test_the_guides_examples(google, ada):
    page = (Path(__file__).parents[3] / "docs/purchases.md").read_text(encoding="utf-8")
    packs, request, answer = map(json.loads, code_blocks(page, "json"))
    request["purchase_token"] = google.buy(ada, orderId=answer["order_id"])["purchase_token"]

    assert ada.get("/packs?store=google") == packs
    assert ada.post("/me/purchases/google", request) | {"id": "…", "at": "…"} == answer
