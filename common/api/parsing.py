"""Turns bodies and query strings into typed values, or says exactly what is wrong with them."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qs

import msgspec
from msgspec import inspect

from common.refusals import InvalidRequest
from common.wording import say, verbatim

Value = TypeVar("Value")

Moment = Annotated[datetime, msgspec.Meta(tz=True)]
Reason = Annotated[str, msgspec.Meta(max_length=1000, pattern=r"\S")]

NUL_REFUSED = "Text may not contain a NUL character."
_LOCATION = re.compile(r" - at `(?:key` in `)?\$(?P<path>[^`]*)`$")
_NAMED_FIELD = re.compile(r"^Object (?:missing required|contains unknown) field `(.*)`$", re.DOTALL)
_WRONG_CHOICE = ("Invalid enum value", "Invalid value")
_describe: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class Input(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A request body. A misspelt field is refused rather than silently given its default."""


def within_reach(moment: datetime) -> datetime:
    """For a bound of a search. A time at either end of the calendar cannot be put into UTC."""
    return min(max(moment, datetime(2000, 1, 1, tzinfo=UTC)), datetime(3000, 1, 1, tzinfo=UTC))


def parse_body(raw: bytes, decoder: msgspec.json.Decoder[Value]) -> Value:
    try:
        body = _decode(raw or b"{}", decoder)
        # PostgreSQL cannot store a NUL, so none gets past this point.
        if rb"\u0000" in raw:
            for pointer in _pointers_to_nul(msgspec.json.decode(raw), ""):
                raise InvalidRequest(NUL_REFUSED, field=pointer)
    except msgspec.ValidationError as error:
        raise _invalid(error, decoder.type) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidRequest(
            say("The body is not valid JSON: {fault}.", fault=error), field=""
        ) from None
    except RecursionError:
        raise InvalidRequest("The body is nested too deeply.", field="") from None
    return body


def _decode(raw: bytes, decoder: msgspec.json.Decoder[Value]) -> Value:
    """Nulls are looked for only once the body has failed, so that other requests pay nothing."""
    try:
        return decoder.decode(raw)
    except msgspec.ValidationError:
        if b"null" not in raw:
            raise
    body = msgspec.json.decode(raw)
    _drop_nulls(body, _describe(decoder.type))
    return decoder.decode(msgspec.json.encode(body))


def _drop_nulls(value: Any, kind: inspect.Type) -> None:
    """Leaves out each optional field that is null, unless its type gives null a meaning."""
    parts: Iterable[tuple[Any, inspect.Type]] = ()
    match kind, value:
        case inspect.Metadata(type=inner), _:
            parts = [(value, inner)]
        case inspect.UnionType(types=members), _:
            parts = ((value, member) for member in members)
        case inspect.CollectionType(item_type=item), list():
            parts = ((child, item) for child in value)
        case inspect.DictType(value_type=item), dict():
            parts = ((child, item) for child in value.values())
        case inspect.StructType() as struct, dict() if value.get(struct.tag_field) == struct.tag:
            for field in struct.fields:
                if value.get(field.encode_name, ...) is None and null_means_left_out(field):
                    del value[field.encode_name]
            parts = ((value.get(field.encode_name), field.type) for field in struct.fields)
    for child, its_kind in parts:
        if isinstance(child, dict | list):
            _drop_nulls(child, its_kind)


def null_means_left_out(field: inspect.Field) -> bool:
    return not field.required and not _takes_null(field.type)


def _takes_null(kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.Metadata):
        return _takes_null(kind.type)
    if isinstance(kind, inspect.UnionType):
        return any(map(_takes_null, kind.types))
    return isinstance(kind, inspect.NoneType | inspect.AnyType | inspect.RawType)


def parse_query(query_string: str, kind: type[Value]) -> Value:
    # A repeated parameter is a list. Where one value is expected that is refused, not guessed at.
    parameters = {name: ",".join(values) for name, values in parse_qs(query_string).items()}
    for pointer in _pointers_to_nul(parameters, ""):
        raise InvalidRequest(NUL_REFUSED, field=pointer)
    try:
        return msgspec.convert(parameters, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(error, kind) from None


def _invalid(error: msgspec.ValidationError, kind: Any) -> InvalidRequest:
    message, steps = str(error), []
    if location := _LOCATION.search(message):
        message = message[: location.start()]
        steps = re.findall(r"\w+", location["path"])
    if named := _NAMED_FIELD.match(message):
        steps.append(named[1][:100])
    pointer = "".join(map(_step, steps))
    detail = f"{pointer or 'The body'}: {message[:200]}."
    if message.startswith(_WRONG_CHOICE) and (choices := set(_choices(_describe(kind), steps))):
        detail += f" Send one of: {', '.join(sorted(map(str, choices)))}."
    return InvalidRequest(verbatim(detail), field=pointer)


def _choices(kind: inspect.Type, steps: list[str]) -> Iterator[object]:
    """The values allowed at a path, where they are a fixed few. msgspec's errors leave them out."""
    match kind, steps:
        case inspect.Metadata(type=inner), _:
            yield from _choices(inner, steps)
        case inspect.UnionType(types=members), _:
            for member in members:
                yield from _choices(member, steps)
        case inspect.CollectionType(item_type=item), [_, *rest]:
            yield from _choices(item, rest)
        case inspect.StructType() as struct, [name, *rest]:
            fields = {field.encode_name: field.type for field in struct.fields}
            if name == struct.tag_field:
                yield struct.tag
            elif name in fields:
                yield from _choices(fields[name], rest)
        case inspect.LiteralType(values=values), []:
            yield from values
        case inspect.EnumType(cls=enum), []:
            yield from (member.value for member in enum)


def _step(name: object) -> str:
    return "/" + str(name).replace("~", "~0").replace("/", "~1")


def _pointers_to_nul(value: Any, pointer: str) -> Iterator[str]:
    if isinstance(value, str) and "\0" in value:
        yield pointer
    elif isinstance(value, dict):
        for name, child in value.items():
            yield from _pointers_to_nul(name, pointer)
            yield from _pointers_to_nul(child, pointer + _step(name))
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _pointers_to_nul(child, pointer + _step(index))
