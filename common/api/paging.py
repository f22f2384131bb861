"""Lists are paged by where the last page ended, so a deep page costs what the first one does."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.core import signing
from django.db.models import Q, QuerySet
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from common.refusals import InvalidRequest

Item = TypeVar("Item")
Row = TypeVar("Row", bound=tuple[Any, ...])


class Page(msgspec.Struct, Generic[Item]):
    results: list[Item]
    next: str | None


class PageQuery(msgspec.Struct, frozen=True, kw_only=True):
    cursor: Annotated[str, msgspec.Meta(max_length=1000, description="From `next`.")] = ""
    limit: Annotated[int, msgspec.Meta(ge=1, le=200)] = 50


def paginate(
    request: Request,
    query: PageQuery,
    rows: QuerySet[Any],
    *,
    order: Sequence[str],
    show: Callable[[Any], Item],
) -> Page[Item]:
    """`order` names non-null attributes of the rows that are together unique."""
    signer = signing.Signer(salt=f"cursor:{rows.model._meta.label}:{','.join(order)}")
    if query.cursor:
        rows = rows.filter(_beyond(order, _place_in(query.cursor, signer)))

    found = list(rows.order_by(*order)[: query.limit + 1])
    page, following = found[: query.limit], None
    if len(found) > len(page):
        last = [getattr(page[-1], name.lstrip("-")) for name in order]
        following = _address_after(last, request, signer)
    return Page([show(row) for row in page], following)


def paginate_list(request: Request, query: PageQuery, rows: Iterable[Row]) -> Page[Row]:
    """For a list with a small limit on its length, which a compiled `Read` has read whole.

    It is in the order of each row's first two values: text or integers, and together unique.
    """
    signer = signing.Signer(salt=f"cursor:{request.path}")
    if query.cursor:
        last = tuple(_place_in(query.cursor, signer))
        rows = (row for row in rows if row[:2] > last)
    found = sorted(rows)
    page = found[: query.limit]
    is_last = len(found) == len(page)
    return Page(page, None if is_last else _address_after(page[-1][:2], request, signer))


def _place_in(cursor: str, signer: signing.Signer) -> Any:
    try:
        return signer.unsign_object(cursor)
    except signing.BadSignature:
        raise InvalidRequest("The cursor is not from this list.", field="/cursor") from None


def _address_after(place: Sequence[Any], request: Request, signer: signing.Signer) -> str:
    cursor = signer.sign_object(msgspec.to_builtins(place))
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def _beyond(order: Sequence[str], values: Sequence[Any]) -> Q:
    name, past = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    strictly = Q(**{f"{name}__{past}": values[0]})
    if len(order) == 1:
        return strictly
    # The first term looks redundant, but it is the one that an index can seek to.
    return Q(**{f"{name}__{past}e": values[0]}) & (strictly | _beyond(order[1:], values[1:]))
