"""The house announces one gift after another, so that every fault finds one being claimed."""

import asyncio
from collections.abc import Sequence
from itertools import count

from harness.faults.diaries import Diary
from harness.faults.link import Link, Unexpected
from harness.faults.players import Room

COINS = 3
ITEMS = [f"gift-{number}" for number in range(200)]
PAUSE_SECONDS = 0.05


async def keep_giving(staff: Link, claimants: Sequence[tuple[Link, Diary]], room: Room) -> None:
    """The links are theirs alone, since a player's own is busy with games."""
    for number in count():
        gift = {"coins": COINS, "item": ITEMS[number % len(ITEMS)]}
        text = {"title": "Sorry", "body": "It has been a rough day.", "gift": gift}
        made = (await staff.call("POST", "/announcements", text, expect=(201,))).json
        for link, diary in claimants:
            if room.is_closing:
                return
            try:
                await _claim(link, diary, f"/me/messages/{made['id']}/claim")
            except Unexpected as surprise:
                diary.surprises.append(str(surprise))
            link.close()
            await asyncio.sleep(PAUSE_SECONDS)
        await staff.call("POST", f"/announcements/{made['id']}/withdraw", {"reason": "Claimed"})


async def _claim(link: Link, diary: Diary, path: str) -> None:
    gift = (await link.call("POST", path, expect=(201,))).json["message"]["gift"]
    diary.gift_coins += gift["coins"]
    diary.gift_items.add(gift["item"]["slug"])
    await link.call("POST", path)  # Under a new key, so only the claim itself can refuse to pay.
