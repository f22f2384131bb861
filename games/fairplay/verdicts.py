from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from accounts import inbox
from accounts.models import Player
from common import audit, clock
from common.refusals import Conflict
from games.fairplay.involvement import record_conflict, require_impartial
from games.fairplay.models import Case, Flag, Report
from games.fairplay.notices import ReportClosed
from games.ladders.boards import rewards


@transaction.atomic
def close(
    case: Case, *, staff: Player, upheld: bool, reason: str, innocent: Collection[UUID] = ()
) -> None:
    """Takes a report or a flag off its queue. Any sanction or voiding is a separate act.

    An upheld flag costs its players the season rewards that are held, unless they are `innocent`.
    """
    require_impartial(staff, case)
    status = Case.Status.UPHELD if upheld else Case.Status.DISMISSED
    case = type(case)._default_manager.select_for_update().get(pk=case.pk)
    if (case.status, case.closed_by_id) == (status, staff.id):
        return  # A double click.
    if case.status != Case.Status.OPEN:
        raise Conflict("already_closed", f"{case.closed_by} has already {case.status} this.")

    case.status, case.verdict, case.closed_by, case.closed_at = status, reason, staff, clock.now()
    case.save()
    action = f"{'uphold' if upheld else 'dismiss'}_{case._meta.model_name}"
    audit.record(action, case, actor_id=staff.id, reason=reason)
    if case.concerns(staff):
        record_conflict(staff, case)
    if isinstance(case, Report):
        inbox.notify([(case.reporter_id, ReportClosed(case.id, upheld))])
    elif isinstance(case, Flag):
        named = set(case.players.values_list("pk", flat=True))
        rewards.end_holds(named, forfeiting=named.difference(innocent) if upheld else ())
