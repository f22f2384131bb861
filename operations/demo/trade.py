"""The apps that the demo's players come by, the guests who only look in, and the packs sold."""

from collections.abc import Sequence
from random import Random

from accounts import players
from accounts.auth import tokens
from accounts.clients.models import BUILT_IN, ClientApp
from accounts.models import Player
from common import clock
from economy.purchases import crediting
from economy.purchases.models import AppStoreSeller, Pack, Store
from economy.purchases.receipts import Payment, Receipt, RefundNews

PHONE_APP = "pocket-rummy"
APPS = (BUILT_IN, PHONE_APP)
PACKS = {"coins.500": 500, "coins.2000": 2000}
REFUNDED_ONE_IN = 4


def open_the_store() -> None:
    """It has no credentials, so nothing ever calls a real store."""
    ClientApp.objects.create(
        pk=PHONE_APP, name="Pocket Rummy", publisher="The demo", status=ClientApp.Status.APPROVED
    )
    for product_id, coins in PACKS.items():
        Pack.objects.create(app_id=PHONE_APP, product_id=product_id, coins=coins)


def do_business(day: int, regulars: Sequence[Player]) -> None:
    rng, seller = Random(day), AppStoreSeller(app_id=PHONE_APP)
    for _ in range(rng.randint(1, 4)):
        tokens.sign_in(players.create_guest(), app_id=rng.choice(APPS))
    buyer = rng.choice([each for each in regulars if each.devices.filter(app=PHONE_APP).exists()])
    payment = Payment(store=Store.APPLE, reference=f"demo-{day}", order_id=f"2000{day:012}")
    pack = rng.choice(list(PACKS))
    receipt = Receipt(
        payment=payment, product_id=pack, quantity=1, buyer=str(buyer.id), is_sandbox=False
    )
    crediting.credit(seller, receipt, buyer.id)
    if day % REFUNDED_ONE_IN == 1:
        crediting.refund(seller, RefundNews(payment=payment, key="demo", at=clock.now()))
