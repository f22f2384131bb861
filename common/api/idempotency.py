from collections.abc import Callable, Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from rest_framework.request import Request

from common import clock
from common.api.replies import JSON, encode
from common.db import lists
from common.models import KeptAnswer
from common.refusals import InvalidRequest, Refusal
from common.wording import say

HEADER = "HTTP_IDEMPOTENCY_KEY"
KEPT_FOR = timedelta(days=1)
# A backend acts on events, and may be sent one again for as long as the feed keeps it.
KEPT_FOR_A_SERVICE = timedelta(days=31)
MAX_KEY_LENGTH = 255


@transaction.atomic
def answer_once(request: Request, body: object, handle: Callable[[], HttpResponse]) -> HttpResponse:
    """The answer commits with the change that it reports, and a refusal rolls both back."""
    new = unanswered(request, body)
    while not claim([new]):
        # Locking is a write, so a repeated answer also waits until the standby has the first.
        stored = KeptAnswer.objects.filter(pk=new.pk)
        kept = stored.select_for_update().first()
        if kept is None or kept.at < clock.now() - KEPT_FOR:
            stored.filter(at__lt=clock.now() - KEPT_FOR).delete()
        elif kept.request_digest == new.request_digest:
            return HttpResponse(kept.body, content_type=JSON, status=kept.status)
        else:
            raise Refusal("idempotency_key_reused", "This key was used for a different request.")

    response = handle()
    keep([(new, response)])
    return response


def unanswered(request: Request, body: object) -> KeptAnswer:
    key = request.META[HEADER]
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        detail = say(
            "Idempotency-Key must be 1 to {most} printable characters.", most=MAX_KEY_LENGTH
        )
        raise InvalidRequest(detail, field="")
    digest = sha256(encode([request.get_full_path(), body])).hexdigest()
    caller: Any = request.user
    new = KeptAnswer(player_id=caller.pk, key=key, request_digest=digest, message="", next_url="")
    if caller.is_key:
        new.at += KEPT_FOR_A_SERVICE - KEPT_FOR  # Its day begins that much later.
    return new


def claim(rows: Sequence[KeptAnswer]) -> dict[Any, KeptAnswer]:
    """Stores those whose keys are new, and gives them by key. `keep` must follow.

    A concurrent copy waits here, on the primary key, until the first has committed.
    """
    firsts = {row.pk: row for row in reversed(rows)}
    return {pk: firsts[pk] for pk in lists.insert_new([firsts[pk] for pk in sorted(firsts)])}


def keep(answers: Sequence[tuple[KeptAnswer, HttpResponse | None]]) -> None:
    """A claim that got no answer is given up."""
    answered, given_up = [], []
    for row, response in answers:
        if response is None:
            given_up.append(row.pk)
        else:
            row.status, row.body = response.status_code, response.content
            answered.append(row)
    if given_up:
        KeptAnswer.objects.filter(pk__in=given_up).delete()
    lists.upsert(answered, key=["player", "key"], fields=["status", "body"])
