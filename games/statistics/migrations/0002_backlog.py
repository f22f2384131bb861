from typing import Any
from uuid import UUID

from django.db import migrations
from django.db.models import Max


def leave_stored_games_to_a_sweep(apps: Any, schema_editor: Any) -> None:
    settled = apps.get_model("play", "Game").objects.filter(settled_at__isnull=False)
    if latest := settled.aggregate(at=Max("settled_at"))["at"]:
        backlog = apps.get_model("statistics", "Backlog")
        backlog.objects.create(settled_at=latest, game=UUID(int=2**128 - 1))


class Migration(migrations.Migration):
    dependencies = [("statistics", "0001_initial")]

    operations = [migrations.RunPython(leave_stored_games_to_a_sweep, migrations.RunPython.noop)]
