from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sanctions", "0005_move_former_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="sanction",
            name="scope",
            field=models.CharField(
                choices=[
                    ("sign_in", "Sign-in"),
                    ("ranked", "Ranked play"),
                    ("tournaments", "Tournaments"),
                    ("wallet", "Wallet"),
                    ("emotes", "Emotes"),
                ],
                max_length=20,
            ),
        ),
    ]
