from typing import Any

from django.conf import settings
from django.db import migrations, models


def ask_the_unplaced_for_opponents(apps: Any, schema_editor: Any) -> None:
    """Whoever is placed already keeps `opponents` null, and so their place."""
    for season in apps.get_model("ladders", "Season").objects.filter(status="running"):
        season.standings.filter(games__lt=season.ladder.placement_games).update(opponents=[])


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0003_wider_search"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="ratingchange",
            name="is_handed_over",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="standing",
            name="handed_games",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="standing",
            name="held_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="opponents",
            field=models.JSONField(null=True),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("held_until__isnull", False)),
                fields=["held_until"],
                name="rewards_held",
            ),
        ),
        migrations.RunPython(ask_the_unplaced_for_opponents, migrations.RunPython.noop),
    ]
