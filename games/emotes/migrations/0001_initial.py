import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import games.emotes.cards


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("shop", "0002_starter_items"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Emote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Its name in the API, for good. Apps translate it by this.",
                        max_length=40,
                        unique=True,
                        validators=[games.emotes.cards.validate_names_no_card],
                    ),
                ),
                (
                    "text",
                    models.CharField(
                        max_length=40, validators=[games.emotes.cards.validate_names_no_card]
                    ),
                ),
                (
                    "emoji",
                    models.CharField(
                        blank=True,
                        max_length=8,
                        validators=[games.emotes.cards.validate_names_no_card],
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(
                        default=100, help_text="Lower ones come first."
                    ),
                ),
                ("is_in_use", models.BooleanField(default=True, verbose_name="in use")),
                (
                    "pack",
                    models.ForeignKey(
                        blank=True,
                        help_text="Only the pack's owners may send it. With no pack, everyone may.",
                        limit_choices_to={"slot": "emote_pack"},
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="shop.item",
                    ),
                ),
            ],
            options={
                "default_permissions": ["add", "change", "view"],
            },
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "muted",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": [],
                "constraints": [
                    models.UniqueConstraint(fields=("player", "muted"), name="muted_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("muted", None)),
                        fields=("player",),
                        name="everyone_is_muted_once",
                    ),
                ],
            },
        ),
    ]
