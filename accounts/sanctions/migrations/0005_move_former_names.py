from typing import Any

from django.db import migrations

from accounts.names.spelling import look_key, search_key


def move(apps: Any, schema_editor: Any) -> None:
    FormerName = apps.get_model("accounts", "FormerName")
    FormerName.objects.bulk_create(
        FormerName(
            player_id=old.player_id,
            name=old.name,
            search_key=search_key(old.name),
            look_key=look_key(old.name),
            is_forced=True,
            at=old.at,
        )
        for old in apps.get_model("sanctions", "FormerName").objects.order_by("pk")
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_profiles"), ("sanctions", "0004_mark_standing_sanctions")]

    operations = [migrations.RunPython(move), migrations.DeleteModel("FormerName")]
