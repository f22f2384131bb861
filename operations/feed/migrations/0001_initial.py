from typing import Any

from django.db import migrations, models

import operations.feed.models


def add_head(apps: Any, schema_editor: object) -> None:
    apps.get_model("feed", "Head").objects.create()


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Head",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField(default=0)),
                ("epoch", models.CharField(default=operations.feed.models.new_epoch, max_length=8)),
            ],
            options={
                "abstract": False,
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Pending",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField()),
                ("type", models.CharField(max_length=40)),
                ("at", models.DateTimeField()),
                ("json", models.TextField()),
            ],
            options={
                "abstract": False,
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("uuid", models.UUIDField()),
                ("type", models.CharField(max_length=40)),
                ("at", models.DateTimeField()),
                ("json", models.TextField()),
                ("position", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
            options={
                "permissions": [
                    ("read_players_and_games", "Can read what a key's `read` scope can")
                ],
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(fields=["type", "position"], name="feed_by_type"),
                    models.Index(fields=["at"], name="feed_by_time"),
                ],
            },
        ),
        migrations.RunPython(add_head, migrations.RunPython.noop),
    ]
