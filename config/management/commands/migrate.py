from typing import Any

from django.core.management.commands import migrate
from django.db.migrations.state import ProjectState

from common.db.migrating import migration_lock

_related_models = ProjectState._find_reload_model  # type: ignore[attr-defined]


class Command(migrate.Command):
    """Django's, made quicker, and safe for processes that start together."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        with migration_lock():
            return super().execute(*args, **options)


def _models_to_rebuild(state: Any, app_label: str, name: str, delay: bool = False) -> Any:
    """After each operation Django rebuilds every related model, and nearly all are related through
    `Player`. No other table depends on a new model or field, or on a change that may be delayed."""
    before = state.apps.all_models[app_label].get(name)
    fields_before = len(before._meta.fields + before._meta.many_to_many) if before else 0
    if delay or len(state.models[app_label, name].fields) > fields_before:
        state.is_delayed = True  # So data migrations still get every model afresh.
        return {(app_label, name)}
    return _related_models(state, app_label, name)


ProjectState._find_reload_model = _models_to_rebuild  # type: ignore[attr-defined]
