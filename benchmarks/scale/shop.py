"""The shop and emotes."""

from collections.abc import Iterator

from benchmarks.scale import bulk, core
from benchmarks.scale.bulk import PLAYER
from benchmarks.scale.site import Probe, Site
from economy.shop.models import Item, Ownership
from games.emotes.models import Mute

TITLE = "The shop and emotes"

OWNED, BOUGHT, PRICE = "harlequin", "paw-prints", 100


def fill(size: int) -> None:
    """Everyone was given one item, and has muted one player."""
    item = Item.objects.get(slug=OWNED)
    bulk.insert(
        Ownership, size, id="bulk_id('ownership', n)", player=PLAYER, item=f"'{item.id}'",
        source="'grant'", cause="'bulk:' || n", at=f"bulk_time(n, {size})",
    )  # fmt: skip
    bulk.insert(Mute, size - 1, player=PLAYER, muted="bulk_id('player', n + 1)")


NEEDS = [core.fill, fill]


def probes(site: Site) -> Iterator[Probe]:
    regular, server = site.regular, site.house.server
    yield site.counted_get("/shop", "/shop")
    yield site.counted_get("/me/items", "/me/items")
    yield Probe(
        "POST /shop/{slug}/purchase",
        lambda buyer: buyer.post(f"/shop/{BOUGHT}/purchase", {"price": PRICE}, expect=201),
        prepare=server.player,
    )
    yield Probe(
        "PATCH /me, wearing",
        lambda: regular.call("PATCH", "/me", {"wearing": {"card_back": OWNED}}),
    )
    yield site.get("/emotes", "/emotes")
    yield site.get("/me/mutes", "/me/mutes")
    game = regular.start_game("classic", site.player(2), turn_seconds=600)["id"]
    yield Probe(
        "POST /games/{id}/emotes",
        lambda: regular.post(f"/games/{game}/emotes", {"emote": "hello"}, expect=204),
    )
    regular.resign(game)
    yield site.page("an item's picture", f"/items/{OWNED}/picture")
    yield from site.admin_pages({"items": "shop/item/", "emotes": "emotes/emote/"})
