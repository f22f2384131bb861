"""Schemathesis's requests, valid and not, to every operation of the live server."""

import re
import secrets
from collections import Counter, defaultdict
from contextlib import suppress

import hypothesis
import pytest
import requests
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from common.api.replies import JSON
from config.openapi.examples import EXAMPLES
from config.openapi.problems import SHARED_CODES
from tests.clients.world import NOT_AS_STAFF, World
from tests.stack import LONG

pytestmark = [] if LONG else pytest.mark.embedded_only

SEED = 2027
VALID_CASES, INVALID_CASES = (40, 20) if LONG else (4, 2)
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# Every other operation must accept a request. These need an outside service, or a finished event.
NEED_MORE = {
    "link_apple",
    "link_google",
    "link_oidc",
    "list_packs",
    "redeem_apple_purchase",
    "redeem_google_purchase",
    "register_push",
    "send_email_verification",
    "send_password_reset",
    "sign_in_with_apple",
    "sign_in_with_google",
    "sign_in_with_oidc",
    "sign_off_prizes",
    "take_apple_notification",
    "take_apple_sign_in_event",
}


def draw(strategy, count):
    cases = []

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case):
        cases.append(case)

    collect()
    return cases


def generated(operation):
    """Yields each case, and whether it is valid. The document's own example comes first."""
    body = operation.definition.raw.get("requestBody", {}).get("content", {}).get(JSON)
    if example := body and EXAMPLES.get(body["schema"].get("$ref", "").rpartition("/")[2]):
        path = {parameter.name: "" for parameter in operation.path_parameters}
        yield operation.Case(path_parameters=path, body=example, media_type=JSON), True
    for case in draw(operation.as_strategy(GenerationMode.POSITIVE), VALID_CASES):
        yield case, True
    if operation.query or operation.body:
        for case in draw(operation.as_strategy(GenerationMode.NEGATIVE), INVALID_CASES):
            yield case, False


def make_real(case, world, *, is_valid, strays):
    """A generated id would stop at a 404, so only a case that `strays` keeps its last one."""
    case.query = dict(case.query or {})
    names = re.findall(r"{(\w+)}", case.path)
    real = {name: getattr(world, name) for name in (names[:-1] if strays else names)}
    case.path_parameters = case.path_parameters | real
    if is_valid:
        case.query.pop("cursor", None)
    if is_valid and isinstance(case.body, dict):
        case.body = case.body | world.real_fields(case.body)
    if case.path.endswith("/webhooks") and isinstance(case.body, dict):
        case.body = case.body | {"url": world.url}  # Nothing may be posted to a generated address.
    if is_valid and case.path.endswith("/feed"):
        case.query = {name: case.query[name] for name in case.query.keys() - {"after", "types"}}
    with suppress(KeyError, TypeError, ValueError):
        if 0 < float(case.query["wait"]) <= 60:
            case.query["wait"] = 0.01
    # Generated keys are short and recur, and a key that is used again is refused.
    if is_valid and "Idempotency-Key" in case.headers:
        case.headers["Idempotency-Key"] = secrets.token_hex(8)


def faults_in(case, response):
    try:
        case.validate_response(response, checks=CHECKS)
    except FailureGroup as group:
        yield from (f"{failure.title}: {failure.message[:600]}" for failure in group.exceptions)
    if 400 <= response.status_code < 500:
        code = response.json()["code"]
        described = case.operation.definition.raw["responses"].get(str(response.status_code), {})
        if code not in SHARED_CODES.union(re.findall(r"`(\w+)`", described.get("description", ""))):
            yield f"{response.status_code} {code} is not among its refusals"


@pytest.fixture(scope="module")
def document(server):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_url(f"{server.url}/api/v1/openapi.json", config=config)


@pytest.fixture
def session():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def test_every_answer_is_as_documented(server, document, session):
    you, other = server.player(), server.player()
    staff, colleague = (server.staff(f"staff-{secrets.token_hex(4)}") for _ in range(2))
    faults, statuses = {}, defaultdict(Counter)

    for operation in (result.ok() for result in document.get_all_operations()):
        name = operation.definition.raw["operationId"]
        world = World(name, server, (you, other, staff, colleague))
        for number, (case, is_valid) in enumerate(generated(operation), 1):
            for caller in world.callers():
                make_real(case, world, is_valid=is_valid, strays=number % 4 == 0)
                response = case.call(session=session, headers=caller.headers, timeout=70)
                statuses[name][response.status_code] += 1
                for fault in faults_in(case, response):
                    faults.setdefault(f"{name}: {fault}", case.as_curl_command()[:600])
        if operation.path_parameters or operation.method != "get":
            world.clear_away()

    print(len(statuses), "operations:", sorted(sum(statuses.values(), Counter()).items()))
    assert not faults, "\n\n".join(f"{fault}\n{request}" for fault, request in faults.items())
    never_accepted = {name: seen for name, seen in statuses.items() if min(seen) >= 300}
    assert never_accepted.keys() - NOT_AS_STAFF == NEED_MORE, never_accepted
    assert all(409 in statuses[name] for name in NEED_MORE), "Each got as far as its service"


def test_a_departure_is_noticed(server, document, session):
    wallet = document["/api/v1/me/wallet"]["GET"].Case()
    overview = document["/api/v1/me/overview"]["GET"].Case()

    answer = wallet.call(session=session, headers=server.guest().headers)

    assert not list(faults_in(wallet, answer))
    assert "required" in " ".join(faults_in(overview, answer))
