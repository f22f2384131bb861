"""What the demo's players buy, win and wear."""

from collections.abc import Sequence
from random import Random

from accounts import players
from accounts.models import WORN_SLOTS, Player
from common import clock
from economy import ledger
from economy.shop import buying, owning
from economy.shop.models import Item, on_sale
from economy.shop.prices import present_prices
from games.ladders.models import RankReward

SHOPPING_CHANCE = 0.15
KEPT_FOR_FEES = 150
PRIZE = "champion"


def choose_a_face(player: Player, rng: Random) -> None:
    free = Item.objects.filter(slot="avatar", price=0).order_by("slug")
    _wear(player, rng.choice(free))


def go_shopping(people: Sequence[Player], rng: Random) -> None:
    for player in people:
        if rng.random() > SHOPPING_CHANCE:
            continue
        wanted = Item.objects.filter(on_sale(clock.now()), ~owning.owned_by(player.id))
        prices, means = present_prices(wanted), ledger.balance_of(player.id) - KEPT_FOR_FEES
        if in_reach := [item for item in wanted.order_by("slug") if prices[item.id].coins <= means]:
            item = rng.choice(in_reach)
            buying.buy(player.id, item.slug, price=prices[item.id].coins)
            _wear(player, item)


def offer_a_season_prize() -> None:
    RankReward.objects.filter(down_to_rank=1).update(item=Item.objects.get(slug=PRIZE))


def _wear(player: Player, item: Item) -> None:
    if item.slot in WORN_SLOTS:
        players.wear(player.id, {item.slot: item.slug})
        player.refresh_from_db()
