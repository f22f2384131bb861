import django.db.models.deletion
from django.db import migrations, models

import accounts.clients.encryption
import common.clock
import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("feed", "0001_initial"),
        ("service_keys", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=common.ids.new_id, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("url", models.TextField(verbose_name="URL")),
                ("types", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=common.clock.now, verbose_name="made")),
                ("off_because", models.TextField(blank=True)),
                ("needs_attention", models.BooleanField(default=False)),
                ("position", models.BigIntegerField()),
                ("wants_test", models.BooleanField(default=False)),
                ("failures_in_a_row", models.PositiveIntegerField(default=0)),
                ("rests_until", models.DateTimeField(default=common.clock.now)),
                ("leased_until", models.DateTimeField(default=common.clock.now)),
                (
                    "key",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="service_keys.servicekey",
                    ),
                ),
            ],
            options={
                "default_permissions": ["view", "change"],
            },
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", accounts.clients.encryption.EncryptedTextField()),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="secrets",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Retry",
            fields=[
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=common.clock.now, null=True),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "webhook",
                        "event",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("failing_since", models.DateTimeField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="feed.event",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="retries",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "default_permissions": [],
                "indexes": [models.Index(fields=["webhook", "due_at"], name="retries_by_webhook")],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event", models.UUIDField()),
                ("type", models.CharField(max_length=40)),
                ("number", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                ("milliseconds", models.PositiveIntegerField()),
                ("delivered", models.BooleanField()),
                ("status", models.PositiveSmallIntegerField(null=True)),
                ("answer", models.TextField(blank=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": [],
                "indexes": [models.Index(fields=["webhook", "-id"], name="attempts_by_webhook")],
            },
        ),
    ]
