from typing import Any

from django.conf import settings
from django.db import migrations, models


def count_from_the_ledger(apps: Any, schema_editor: Any) -> None:
    charges = apps.get_model("economy", "Posting").objects.filter(
        transfer__kind="summon", wallet__isnull=False
    )
    counts = charges.values_list("transfer__cause_id", "wallet").annotate(models.Count("pk"))
    settled = apps.get_model("play", "Seat").objects.filter(is_settled=True)
    for game_id, player_id, bought in counts:
        settled.filter(game=game_id, player=player_id).update(misties_bought=bought)


class Migration(migrations.Migration):
    dependencies = [
        ("economy", "0001_initial"),
        ("play", "0005_reminders"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="misties_bought",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("misties_bought__gt", 0)),
                fields=["player", "misties_bought"],
                name="seats_with_misties",
            ),
        ),
        migrations.RunPython(count_from_the_ledger, migrations.RunPython.noop),
    ]
