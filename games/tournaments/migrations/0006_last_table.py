from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0005_prize_items"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="last_table",
            field=models.IntegerField(db_default=0, default=0),
        ),
    ]
