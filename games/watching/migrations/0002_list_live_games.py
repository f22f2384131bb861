from typing import Any

from django.db import migrations

FIRST_RATING = 1500


def list_live_games(apps: Any, schema_editor: Any) -> None:
    games, listing = apps.get_model("play", "Game"), apps.get_model("watching", "Listing")
    live = games.objects.filter(settled_at__isnull=True, mode__in=["ranked", "tournament"])
    game_ids = live.values_list("pk", flat=True)
    listing.objects.bulk_create(listing(game_id=pk, rating=FIRST_RATING) for pk in game_ids)


class Migration(migrations.Migration):
    dependencies = [("watching", "0001_initial")]

    operations = [migrations.RunPython(list_live_games, migrations.RunPython.noop)]
