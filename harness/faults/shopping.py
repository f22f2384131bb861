"""Players buy one item after another, so that every fault finds a purchase or a refund."""

import asyncio
from collections.abc import Sequence
from itertools import product

from harness.faults.diaries import Diary
from harness.faults.link import Link, Unexpected
from harness.faults.players import Room

PRICE = 2
ITEMS = [f"ware-{number}" for number in range(300)]
REFUNDED_EVERY = 5
PAUSE_SECONDS = 0.1


async def keep_buying(staff: Link, buyers: Sequence[tuple[Link, Diary]], room: Room) -> None:
    """The links are theirs alone, since a player's own is busy with games."""
    for number, (slug, (link, diary)) in enumerate(product(ITEMS, buyers), 1):
        if room.is_closing:
            break
        try:
            await _buy(link, diary, slug)
            if number % REFUNDED_EVERY == 0:
                await _refund(staff, link, diary, slug)
        except Unexpected as surprise:
            diary.surprises.append(str(surprise))
        link.close()
        await asyncio.sleep(PAUSE_SECONDS)
    staff.close()


async def _buy(link: Link, diary: Diary, slug: str) -> None:
    path = f"/shop/{slug}/purchase"
    await link.call("POST", path, {"price": PRICE + 1}, expect=(409,))
    await link.call("POST", path, {"price": PRICE}, expect=(201,))
    diary.bought_items.add(slug)
    await link.call("POST", path, {"price": PRICE})  # Under a new key, so only owning it is free.


async def _refund(staff: Link, link: Link, diary: Diary, slug: str) -> None:
    entries = (await link.get("/me/wallet/entries"))["results"]
    paid = next(entry for entry in entries if (entry["kind"], entry["reason"]) == ("item", slug))
    await staff.call("POST", f"/entries/{paid['id']}/reversal", {"reason": "Regret"}, expect=(201,))
    diary.bought_items.remove(slug)
