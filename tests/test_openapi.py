"""The document's own shape. tests/clients/ holds the server's answers to it."""

import ast
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from django.test import RequestFactory
from drf_spectacular.drainage import GENERATOR_STATS, reset_generator_stats
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from common import refusals
from common.api.components import nodes_of
from config.openapi import document as served
from config.openapi import examples, generators

ROOT = Path(__file__).parents[1]
SHOWN_ONLY_IN_THE_ADMIN = {"already_closed", "not_empty"}


@pytest.fixture(scope="module")
def document():
    reset_generator_stats()
    made = SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS, "The document was made with a warning"
    return made


@pytest.fixture
def schemas(document):
    return document["components"]["schemas"]


def test_it_is_valid_openapi_with_no_loose_reference(document, schemas):
    validate_schema(document)

    named = {node["$ref"].rpartition("/")[2] for node in nodes_of(document) if "$ref" in node}
    assert named == schemas.keys()
    assert [name for name in schemas if not name.isalnum()] == []


@pytest.mark.parametrize(
    ("union", "key", "member"),
    [
        ("PlayerMove", "type", "summon"),
        ("GameEvent", "type", "game_end"),
        ("PlayerEvent", "type", "match_found"),
        ("Problem", "code", "stale_version"),
    ],
)
def test_unions_are_discriminated(schemas, union, key, member):
    discriminator = schemas[union]["discriminator"]

    assert discriminator["propertyName"] == key
    assert member in discriminator["mapping"]
    assert {*discriminator["mapping"].values()} == {o["$ref"] for o in schemas[union]["oneOf"]}
    for value, target in discriminator["mapping"].items():
        variant = schemas[target.rpartition("/")[2]]
        assert value in variant["properties"][key]["enum"]
        assert key in variant["required"]


def test_every_union_is_one_that_a_generator_can_type(document, schemas):
    for node in nodes_of(document):
        if "oneOf" in node:
            assert "discriminator" in node
            assert node in schemas.values()
        if "anyOf" in node:
            assert node["anyOf"][1:] == [{"type": "null"}]
    assert {"not_started", "playing"} <= {*schemas["LessonSummary"]["properties"]["stage"]["enum"]}


def test_no_enum_member_takes_a_name_that_enums_have(document, schemas):
    for node in nodes_of(document):
        names = node.get("x-enum-varnames", values := node.get("enum", []))
        assert len(set(names)) == len(values)
        assert generators.ENUM_MEMBERS.isdisjoint(names)
    category = schemas["ReportRequest"]["properties"]["category"]
    assert dict(zip(category["enum"], category["x-enum-varnames"], strict=True))["name"] != "name"


def test_every_number_says_how_wide_it_is(document, schemas):
    numbers = [node for node in nodes_of(document) if node.get("type") in ("integer", "number")]

    assert {node.get("format") for node in numbers} == {"int32", "int64", "double"}
    assert schemas["Balance"]["properties"]["balance"]["format"] == "int64"


def test_what_is_always_sent_is_required(schemas):
    for name in ("Me", "TimeoutEvent", "Invitation", "FullPosition", "Export"):
        assert sorted(schemas[name]["required"]) == sorted(schemas[name]["properties"])
    assert schemas["Position"]["required"] == ["hands"]
    assert "readings" not in schemas["SimulatedRefusal"]["required"]
    assert "index" not in schemas["IllegalMoveProblem"]["required"]
    assert schemas["GameView"]["properties"]["deadline"]["anyOf"][0]["format"] == "date-time"


@pytest.mark.parametrize(
    ("method", "path", "security"),
    [
        ("post", "/auth/guest", []),
        ("post", "/auth/register", [{"bearer": ["account"]}, {}]),
        ("get", "/me/overview", [{"bearer": ["read"]}, {"oauth": ["read"]}]),
        ("post", "/games/{game_id}/moves", [{"bearer": ["play"]}, {"oauth": ["play"]}]),
        ("get", "/me/export", [{"bearer": ["account"]}]),
        ("post", "/tournaments", [{"bearer": ["play"]}, {"service_key": ["tournaments"]}]),
    ],
)
def test_operations_name_their_scope(document, method, path, security):
    assert document["paths"][f"/api/v1{path}"][method]["security"] == security


def test_every_example_fits_its_schema(document):
    for name, example in examples.EXAMPLES.items():
        schema = {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
        Draft202012Validator(schema).validate(example)
    problem = {"$ref": "#/components/schemas/Problem", "components": document["components"]}
    answers = document["paths"]["/api/v1/games/{game_id}/moves"]["post"]["responses"]
    for status in (402, 409, 422, 503):
        example = answers[str(status)]["content"]["application/problem+json"]["example"]
        Draft202012Validator(problem).validate(example)
        assert example["status"] == status


def test_every_refusal_in_the_source_is_described(schemas):
    kinds = {name for name, kind in vars(refusals).items() if isinstance(kind, type)}
    variants = schemas["Problem"]["discriminator"]["mapping"]
    raised = [
        (call.args[0].value, {keyword.arg for keyword in call.keywords} - {None})
        for package in ("accounts", "common", "economy", "games", "operations")
        for path in (ROOT / package).rglob("*.py")
        if {"backups", "keys", "migrating.py"}.isdisjoint(path.parts)  # Only commands use them.
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", None) in kinds
        and len(call.args) == 2
        and isinstance(call.args[0], ast.Constant)
    ]

    assert {code for code, _ in raised} - variants.keys() == SHOWN_ONLY_IN_THE_ADMIN
    for code, fields in raised:
        if code in variants:
            assert fields <= schemas[variants[code].rpartition("/")[2]]["properties"].keys(), code


def test_first_requests_that_come_together_make_it_once(monkeypatch):
    made = []

    def make_slowly(generator, public):
        made.append(generator)
        time.sleep(0.05)
        return {}

    monkeypatch.setattr(SchemaGenerator, "get_schema", make_slowly)
    monkeypatch.setattr(served, "_encoded", cache(served._encoded.__wrapped__))
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(served.serve, [RequestFactory().get("/")] * 4))

    assert ([answer.status_code for answer in answers], len(made)) == ([200] * 4, 1)
