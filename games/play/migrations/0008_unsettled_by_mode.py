from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0007_outages")]

    operations = [
        migrations.RemoveIndex(model_name="game", name="games_unsettled"),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("settled_at__isnull", True)),
                fields=["creator", "mode"],
                name="games_unsettled",
            ),
        ),
    ]
