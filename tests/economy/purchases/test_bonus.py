"""Bonus coins on packs, from a promotion."""

import pytest
from django.db.models import Sum

from common import clock
from economy.models import Transfer
from tests.economy.promotions.offers import promote
from tests.economy.purchases.test_app_store import NOTIFICATIONS, WELCOME, send

pytestmark = pytest.mark.embedded_only


def test_a_refund_takes_the_bonus_back_too(api, apple, ada):
    its_entries = Transfer.objects.filter(promotion=promote(api.staff(), pack_bonus=20)["id"])
    (pack,) = ada.get("/packs?store=apple")["results"]
    bought = apple.transaction(ada, quantity=2)

    purchase = send(ada, apple.sign(bought))

    assert [(each["coins"], each["bonus"]) for each in (pack, purchase)] == [
        (1200, 200),
        (2400, 400),
    ]
    for share, coins, bonus in ((25_000, 1800, 300), (100_000, 0, 0)):
        refund = {"revocationType": "REFUND_PRORATED", "revocationPercentage": share}
        api.anonymous.post(NOTIFICATIONS, apple.notification("REFUND", bought, **refund))
        assert ada.balance() == WELCOME + coins
        assert its_entries.aggregate(bonus=Sum("promotion_coins")) == {"bonus": bonus}


def test_a_late_receipt_earns_the_bonus_that_the_buyer_was_shown(api, workers, apple, ada):
    promote(api.staff(), pack_bonus=20, ends=0.01)
    receipts = []
    for seconds in (10, 60):
        workers.wait(seconds)
        receipts.append(apple.transaction(ada, purchaseDate=int(clock.now().timestamp() * 1000)))

    assert [send(ada, apple.sign(each))["bonus"] for each in receipts] == [200, 0]
