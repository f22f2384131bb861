"""Work that may fail, such as a call to another service, and is then tried again, ever later."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.db import models, transaction

from common import clock
from common.scheduling.faults import logged_and_skipped

MOST_DOUBLINGS = 7  # About an hour, at the usual first wait.
PER_SWEEP = 200


class RetriedWork(models.Model):
    first_wait = timedelta(seconds=30)

    due_at = models.DateTimeField(null=True, default=clock.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=RetriedWork)


def run_due(rows: models.QuerySet[Row], work: Callable[[Row], None]) -> None:
    """`work` runs outside any transaction. It is done once it deletes its row or clears `due_at`.

    The next attempt is booked before this one starts. That keeps other workers off the row, and
    covers a process that dies as well as work that throws.
    """
    for row in rows.filter(due_at__lte=clock.now()).order_by("due_at")[:PER_SWEEP]:
        if _book_next_attempt(rows.filter(pk=row.pk, due_at=row.due_at), row.attempts):
            with logged_and_skipped("The attempt at", row):
                work(row)


def claim_due(rows: models.QuerySet[Row], most: int) -> list[Row]:
    """For work that is done many rows at once. Books each one's next attempt, as `run_due` does."""
    due = rows.filter(due_at__lte=clock.now()).order_by("due_at")
    if not due.exists():
        return []
    with transaction.atomic():
        batch = list(due.select_for_update(skip_locked=True)[:most])
        for attempts in {row.attempts for row in batch}:
            alike = [row.pk for row in batch if row.attempts == attempts]
            _book_next_attempt(rows.model._default_manager.filter(pk__in=alike), attempts)
    return batch


def wait_after(kind: type[RetriedWork], earlier_attempts: int) -> timedelta:
    return kind.first_wait * (1 << min(earlier_attempts, MOST_DOUBLINGS))


def _book_next_attempt(rows: models.QuerySet[Row], attempts: int) -> int:
    wait = wait_after(rows.model, attempts)
    return rows.update(due_at=clock.now() + wait, attempts=attempts + 1)
