from typing import Any

from django.db import migrations

# By slot: each one's slug, name, price and description. The pictures are in `starter`.
ITEMS = {
    "avatar": [
        ("calico", "Calico", 0, ""),
        ("tuxedo", "Tuxedo", 0, ""),
        ("fox", "Fox", 0, ""),
        ("owl", "Owl", 0, ""),
        ("bear", "Bear", 0, ""),
        ("rabbit", "Rabbit", 0, ""),
        ("frog", "Frog", 0, ""),
        ("panda", "Panda", 0, ""),
        ("penguin", "Penguin", 0, ""),
        ("hound", "Hound", 0, ""),
        ("mouse", "Mouse", 0, ""),
        ("badger", "Badger", 0, ""),
        ("jester", "The Jester", 200, "Fits in anywhere."),
        ("captain", "The Captain", 450, "Has an eye on your discards."),
        ("queen", "The Queen", 1200, "Is amused, a little."),
        ("king", "The King", 1200, "Never hurries."),
        ("champion", "The Champion", 2500, "Cannot be bought."),
    ],
    "card_back": [
        ("paw-prints", "Paw Prints", 100, "Somebody walked across the pack."),
        ("harlequin", "Harlequin", 150, "Green and cream, with a star."),
        ("blossom", "Blossom", 300, "Spring, all year."),
        ("koi-pond", "Koi Pond", 400, "Two fish, for luck."),
        ("moonlight", "Moonlight", 800, "For one more game before bed."),
        ("gilded", "Gilded", 2000, "Black lacquer and gold leaf."),
    ],
    "table": [
        ("claret", "Claret", 200, "Deep red damask."),
        ("lagoon", "Lagoon", 350, "Calm water."),
        ("walnut", "Walnut", 700, "Polished boards with a brass inlay."),
        ("starry-night", "Starry Night", 1500, "Play under the constellations."),
        ("grand-hotel", "Grand Hotel", 3000, "The card room, after midnight."),
    ],
    "emote_pack": [
        ("cat-talk", "Cat Talk", 150, "What the house cat would say."),
        ("tea-time", "Tea Time", 250, "For the most polite of tables."),
        ("high-drama", "High Drama", 500, "Every turn is a final act."),
    ],
}
PRIZES = ["champion"]


def create_items(apps: Any, schema_editor: Any) -> None:
    for slot, items in ITEMS.items():
        for slug, name, price, description in items:
            apps.get_model("shop", "Item").objects.create(
                slug=slug,
                slot=slot,
                name=name,
                price=price,
                description=description,
                for_sale=slug not in PRIZES,
            )


class Migration(migrations.Migration):
    dependencies = [("shop", "0001_initial")]

    operations = [migrations.RunPython(create_items)]
