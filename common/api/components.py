"""msgspec's JSON Schemas, made exact enough to generate clients from."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

import msgspec
from msgspec import NODEFAULT
from msgspec import inspect as info

from common.api.parsing import null_means_left_out

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


class Component(NamedTuple):
    name: str
    kind: Any
    schema: Schema


def reference(name: str) -> Schema:
    return {"$ref": REFERENCE.format(name=name)}


def describe(
    kind: Any, *, is_answer: bool, is_query: bool = False
) -> tuple[Schema, list[Component]]:
    """The type's schema, and the components that it refers to."""
    (schema,), definitions = msgspec.json.schema_components([kind], ref_template=REFERENCE)
    components, renamed = [], {}
    for cls, named in dict(_named_types(info.type_info(kind))).items():
        key = _key_among(definitions, cls)
        name, definition = _name_of(named, is_answer=is_answer), definitions[key]
        renamed[REFERENCE.format(name=key)] = REFERENCE.format(name=name)
        definition["title"] = name
        if isinstance(named, info.StructType):
            for field in named.fields:
                _mark_times(field.type, definition["properties"][field.encode_name])
            if is_answer and not _is_sent_back(named):
                _require_what_is_sent(named, definition)
            elif not is_query:
                _allow_nulls(named, definition)
        components.append(Component(name, cls, definition))

    for node in nodes_of([schema, *definitions.values()]):
        if isinstance(node.get("$ref"), str):
            node["$ref"] = renamed[node["$ref"]]
        if isinstance(values := node.get("enum"), list) and len(set(map(type, values))) == 1:
            node["type"] = _JSON_TYPES[type(values[0])]
    return schema, components


def nodes_of(value: Any) -> Iterator[Schema]:
    """Every object in a JSON document, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from nodes_of(child)


def _named_types(kind: info.Type) -> Iterator[tuple[Any, info.StructType | info.EnumType]]:
    if isinstance(kind, info.StructType | info.EnumType):
        yield kind.cls, kind
    for part in _parts_of(kind):
        yield from _named_types(part)


def _parts_of(kind: info.Type) -> tuple[info.Type, ...]:
    match kind:
        case info.StructType():
            return tuple(field.type for field in kind.fields)
        case info.Metadata():
            return (kind.type,)
        case info.CollectionType():
            return (kind.item_type,)
        case info.TupleType():
            return kind.item_types
        case info.DictType():
            return (kind.key_type, kind.value_type)
        case info.UnionType():
            return kind.types
    return ()


def _key_among(definitions: Schema, cls: Any) -> str:
    """msgspec uses a class's full path if two in one call share a name, and else the name."""
    if origin := get_origin(cls):
        return re.sub(r"\W", "_", f"{origin.__name__}[{get_args(cls)[0].__name__}]")
    path = f"{cls.__module__}.{cls.__qualname__}"
    return path if path in definitions else str(cls.__name__)


def _name_of(named: info.StructType | info.EnumType, *, is_answer: bool) -> str:
    if origin := get_origin(named.cls):
        return f"{get_args(named.cls)[0].__name__}{origin.__name__}"
    name = named.cls.__qualname__.replace(".", "")
    if is_answer and isinstance(named, info.StructType) and named.forbid_unknown_fields:
        may_be_sent_in_part = not all(field.required for field in named.fields)
        if may_be_sent_in_part and not _is_sent_back(named):
            return f"Full{name}"
    return name


def _is_sent_back(struct: info.StructType) -> bool:
    """A move keeps one type in both directions, so that a hint can be played as it came."""
    return struct.forbid_unknown_fields and struct.tag is not None


def _require_what_is_sent(struct: info.StructType, definition: Schema) -> None:
    if (get_origin(struct.cls) or struct.cls).__struct_config__.omit_defaults:
        return
    for field in struct.fields:
        has_default = (field.default, field.default_factory) != (NODEFAULT, NODEFAULT)
        if has_default and field.default is not msgspec.UNSET:
            definition["required"].append(field.encode_name)
            definition["properties"][field.encode_name].pop("default", None)


def _allow_nulls(struct: info.StructType, definition: Schema) -> None:
    for field in filter(null_means_left_out, struct.fields):
        schema = definition["properties"][field.encode_name]
        about = {key: schema.pop(key) for key in ("description", "default") if key in schema}
        if isinstance(about.get("default"), dict):  # openapi-python-client would drop the schema.
            del about["default"]
        options = schema["anyOf"] if schema.keys() == {"anyOf"} else [schema]
        definition["properties"][field.encode_name] = {
            "anyOf": [*options, {"type": "null"}],
            **about,
        }


def _mark_times(kind: info.Type, schema: Schema) -> None:
    """msgspec gives a format only to a time that must have a zone. All of ours have one."""
    match kind:
        case info.DateTimeType() if schema.get("type") == "string":
            schema["format"] = "date-time"
        case info.Metadata():
            _mark_times(kind.type, schema)
        case info.CollectionType() if "items" in schema:
            _mark_times(kind.item_type, schema["items"])
        case info.UnionType():
            for member in kind.types:
                for option in schema.get("anyOf", ()):
                    _mark_times(member, option)
