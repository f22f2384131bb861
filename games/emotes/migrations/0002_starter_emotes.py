from typing import Any

from django.db import migrations

# By the slug of their pack: each one's slug, emoji and text.
EMOTES = {
    None: [
        ("hello", "👋", "Hello!"),
        ("good-luck", "🍀", "Good luck!"),
        ("well-played", "👏", "Well played!"),
        ("thanks", "😊", "Thanks!"),
        ("wow", "😮", "Wow!"),
        ("oops", "😅", "Oops!"),
        ("thinking", "🤔", "Let me think…"),
        ("good-game", "🤝", "Good game!"),
    ],
    "cat-talk": [
        ("purr", "😸", "Purr-fect!"),
        ("pounce", "🐾", "Ready to pounce."),
        ("startled", "🙀", "Me-ow!"),
        ("nap", "💤", "Time for a catnap."),
    ],
    "tea-time": [
        ("tea", "🍵", "More tea?"),
        ("splendid", "🎩", "Splendid!"),
        ("i-say", "🧐", "I say!"),
        ("a-pleasure", "🌹", "A pleasure, as always."),
    ],
    "high-drama": [
        ("plot-twist", "🎭", "What a twist!"),
        ("alas", "😭", "Alas, cruel fate!"),
        ("suspense", "🍿", "The suspense!"),
        ("encore", "💐", "Bravo! Encore!"),
    ],
}


def create_emotes(apps: Any, schema_editor: Any) -> None:
    packs = apps.get_model("shop", "Item").objects.in_bulk(EMOTES, field_name="slug")
    listed = [(pack, *emote) for pack, emotes in EMOTES.items() for emote in emotes]
    for position, (pack, slug, emoji, text) in enumerate(listed, 1):
        apps.get_model("emotes", "Emote").objects.create(
            slug=slug, emoji=emoji, text=text, pack=packs.get(pack), position=position
        )


class Migration(migrations.Migration):
    dependencies = [("emotes", "0001_initial"), ("shop", "0002_starter_items")]

    operations = [migrations.RunPython(create_emotes)]
