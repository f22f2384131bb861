"""The commonest requests are answered many at a time, sharing each query and one commit."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

import msgspec
from django.db import transaction
from django.http import HttpResponse
from rest_framework.request import Request

from common.api import idempotency
from common.api.operations import Operation
from common.api.parsing import parse_body
from common.api.problems import problem
from common.api.replies import reply
from common.db.batching import Batcher, DatabaseThreads
from common.models import KeptAnswer
from common.refusals import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Any])
Found = TypeVar("Found")

_threads = DatabaseThreads("groups", count=2)
# Between groups that take a lock, so that whoever else needs it gets a turn.
LOCK_REST_SECONDS = 0.02


class Call(NamedTuple):
    """An admitted request. `arguments` are those of its handler: the path's, and any `body`."""

    request: Request
    arguments: Mapping[str, Any]
    kept: KeptAnswer | None


Answer = msgspec.Struct | HttpResponse | Refusal | None
Answers = Sequence[Answer]
Work = Callable[[list[Call]], Answers]
_Responses = Sequence[HttpResponse | None]
_Answering = Callable[[Call], Awaitable[HttpResponse | None]]


def grouped(work: Work, *, rest: float = 0) -> Callable[[Handler], Handler]:
    """Goes above `@operation`, on an `UrgentApiView`. The handler gets only what `work` leaves.

    `work` gives each usual call the body of its 200. For one that must be refused, or would wait
    for a lock, it gives None and changes nothing. So no call holds up another.

    A group starts at least `rest` seconds after the last one ended. On a quiet server nobody waits.
    """

    async def answer_all(calls: list[Call]) -> _Responses:
        return await _answer_all(work, calls)

    return _declaring(Batcher[Call, HttpResponse | None](answer_all, rest=rest))


def grouped_by(argument: str, work: Work) -> Callable[[Handler], Handler]:
    """Like `grouped`, for `work` that must wait for the lock of what its `argument` names.

    `work` gets calls that agree on `argument`, so no transaction holds two such locks. It should
    give refusals too, or the handler would wait for that lock again. All such work takes turns on
    one thread, which leaves the other to the groups that never wait.
    """
    return _declaring(lambda call: _in_turn(_Turn(work, call.arguments[argument], call)))


def grouped_in_turn(work: Work) -> Callable[[Handler], Handler]:
    """Like `grouped_by`, for `work` that takes all of its calls' locks together, and in order."""
    return _declaring(lambda call: _in_turn(_Turn(work, None, call)))


def shared(read: Callable[[], Found], *, rest: float) -> Callable[[], Awaitable[Found]]:
    """For an `AsyncApiView` whose answer is the same for everyone: all who wait share one read."""

    async def read_for(waiting: list[None]) -> list[Found]:
        return [await _threads.run(read)] * len(waiting)

    return partial(Batcher[None, Found](read_for, rest=rest), None)


class _Turn(NamedTuple):
    work: Work
    subject: object
    call: Call


async def _take_turns(turns: list[_Turn]) -> _Responses:
    groups = defaultdict(list)
    for work, subject, call in turns:
        groups[work, subject].append(call)
    answers = {key: iter(await _answer_all(key[0], calls)) for key, calls in groups.items()}
    return [next(answers[turn.work, turn.subject]) for turn in turns]


_in_turn = Batcher[_Turn, HttpResponse | None](_take_turns, rest=LOCK_REST_SECONDS)


def _declaring(answer: _Answering) -> Callable[[Handler], Handler]:
    def declare(handler: Any) -> Any:
        handler.group = Group(answer, handler.operation)
        return handler

    return declare


class Group:
    def __init__(self, answer: _Answering, operation: Operation) -> None:
        self._answer = answer
        self._decoder = operation.body and msgspec.json.Decoder(operation.body)
        self._keeps_answers = operation.takes_idempotency_key

    async def answer(self, request: Request, arguments: Mapping[str, Any]) -> HttpResponse | None:
        if self._decoder:
            arguments = {**arguments, "body": parse_body(request.body, self._decoder)}
        kept = None
        if self._keeps_answers and idempotency.HEADER in request.META:
            kept = idempotency.unanswered(request, arguments.get("body"))
        return await self._answer(Call(request, arguments, kept))


async def _answer_all(work: Work, calls: list[Call]) -> _Responses:
    respond = _respond_once if any(call.kept for call in calls) else _respond
    return await _threads.run(respond, work, calls)


def _respond(work: Work, calls: list[Call]) -> _Responses:
    return [_response(answer) for answer in (work(calls) if calls else ())]


def _response(answer: Answer) -> HttpResponse | None:
    if isinstance(answer, Refusal):
        return problem(answer)
    return reply(answer) if isinstance(answer, msgspec.Struct) else answer


@transaction.atomic
def _respond_once(work: Work, calls: list[Call]) -> _Responses:
    """Each answer commits with its change. A key that was seen before is left to the handler."""
    claimed = idempotency.claim([call.kept for call in calls if call.kept])
    new = [
        number
        for number, call in enumerate(calls)
        if call.kept is None or claimed.get(call.kept.pk) is call.kept
    ]
    answers = dict(zip(new, _respond(work, [calls[number] for number in new]), strict=True))
    # A refusal is not kept, so that its key can be tried again.
    made = {
        n: each for n, each in answers.items() if each and each.status_code < HTTPStatus.BAD_REQUEST
    }
    idempotency.keep([(kept, made.get(number)) for number in new if (kept := calls[number].kept)])
    return [answers.get(number) for number in range(len(calls))]
