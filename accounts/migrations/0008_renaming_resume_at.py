from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_player_registered_at")]

    operations = [
        migrations.AddField(
            model_name="renaming", name="resume_at", field=models.UUIDField(null=True)
        )
    ]
