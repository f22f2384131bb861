import django.db.models.deletion
from django.db import migrations, models

import accounts.identities.models


class Migration(migrations.Migration):
    dependencies = [
        ("clients", "0004_localised_pushes"),
        ("identities", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="OpenIdSignIn",
            fields=[
                (
                    "app",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="clients.clientapp",
                    ),
                ),
                (
                    "issuer",
                    models.CharField(
                        help_text="Exactly as in its tokens. Accounts belong to an issuer, so after a change players would get new ones.",
                        max_length=255,
                        validators=[accounts.identities.models.validate_issuer],
                    ),
                ),
                (
                    "client_ids",
                    models.CharField(
                        help_text="Those that the issuer has given this app, separated by commas.",
                        max_length=1000,
                        verbose_name="client IDs",
                    ),
                ),
            ],
            options={
                "verbose_name": "Sign in with OpenID Connect",
                "abstract": False,
                "default_permissions": [],
            },
        ),
        migrations.AlterField(
            model_name="identity",
            name="subject",
            field=models.CharField(max_length=511),
        ),
    ]
