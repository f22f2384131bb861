"""Finds the sentences for players in the source. Run it to give the new ones keys."""

import ast
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from common import wording

ROOT = Path(__file__).parent.parent
PACKAGES = ("accounts", "common", "economy", "games", "operations")
# Only staff and operators meet what is worded here.
NOT_FOR_PLAYERS = re.compile(
    r"/(admin|staff|management|migrations|bulk|backups|demo|keys)[/.]"
    r"|/(spreadsheets|migrating|adjustments|safeguards|policy|verdicts|involvement|voiding)\.py"
    r"|promotions/services|announcements/sending"
    r"|/(service_keys|feed|webhooks)/"
    r"|tournaments/services/money|^operations/(maintenance|overview/notes)"
)
# What takes a sentence: the argument's position, and its name. Functions that pass an argument
# on to these, and subclasses of `Refusal`, are found from them.
TAKERS = {
    ("say", 0, "template"),
    ("Refusal", 1, "detail"),
    ("IllegalMove", 1, "detail"),
    ("Malformed", 1, "detail"),
    ("TournamentEvent", 2, "detail"),
    ("RateLimit", None, "detail"),
    ("Alert", None, "title"),
    ("Alert", None, "body"),
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
FILLER = {"a", "an", "the", "is", "are", "this", "that", "there", "of", "to", "has", "have", "be"}


class Sentence(NamedTuple):
    template: str | None  # None if it is pieced together, and so can have no key.
    place: str
    topic: str


def find(sources: dict[str, str]) -> list[Sentence]:
    modules = {path: ast.parse(text) for path, text in sources.items()}
    calls = [(path, call) for path, tree in modules.items() for call in _calls_in(tree)]
    classes = [n for tree in modules.values() for n in tree.body if isinstance(n, ast.ClassDef)]
    takers, before = set(TAKERS), None
    while takers != before:
        before, found = set(takers), []
        for cls in classes:
            if not any(getattr(member, "name", "") == "__init__" for member in cls.body):
                bases = set(map(_name, cls.bases))
                takers |= {(cls.name, *rest) for name, *rest in before if name in bases}
        for path, call in calls:
            for argument in _sentences_given(call, before):
                for node in _origins(argument, takers):
                    template = wording.bare(node.value) if isinstance(node, ast.Constant) else None
                    found.append(Sentence(template, f"{path}:{node.lineno}", _topic(path, call)))
    return found


@cache
def in_source() -> list[Sentence]:
    paths = [path.relative_to(ROOT) for name in PACKAGES for path in (ROOT / name).rglob("*.py")]
    wanted = [path for path in sorted(paths) if not NOT_FOR_PLAYERS.search(path.as_posix())]
    return find({path.as_posix(): (ROOT / path).read_text(encoding="utf-8") for path in wanted})


def _calls_in(tree):
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            child.parent = node
        if isinstance(node, ast.Call):
            yield node


def _around(node):
    while node := getattr(node, "parent", None):
        yield node


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _sentences_given(call, takers):
    called = _name(call.func)
    if called == "__init__":
        called = _name(next(n for n in _around(call) if isinstance(n, ast.ClassDef)).bases[0])
    for name, position, keyword in takers:
        if name == called:
            yield from call.args[position : position + 1] if position is not None else ()
            yield from (given.value for given in call.keywords if given.arg == keyword)
    if called == "say":
        yield from (k.value for k in call.keywords if (k.arg or "").endswith(wording.PHRASE))


def _origins(node, takers) -> Iterator[ast.expr]:
    """The literals, and the pieced-together strings, from which an expression gets its value."""
    parts = []
    match node:
        case ast.Constant(value=str(text)) if text:
            yield node
        case ast.JoinedStr() | ast.BinOp() | ast.AugAssign():
            yield node
        case ast.Call() if _name(node.func) in ("join", "format", "str"):
            yield node
        case ast.Call(func=ast.Name(id=name)):
            *_, module = _around(node)
            called = [f for f in module.body if isinstance(f, FUNCTIONS) and f.name == name]
            parts = [n.value for f in called for n in ast.walk(f) if isinstance(n, ast.Return)]
        case ast.IfExp():
            parts = [node.body, node.orelse]
        case ast.BoolOp() | ast.Dict():
            parts = node.values
        case ast.Subscript():
            parts = [node.value]
        case ast.Name():
            parts = _assigned(node, takers)
    for part in parts:
        yield from _origins(part, takers)


def _assigned(variable, takers):
    """What a variable is given. If it is a parameter, its function takes sentences too."""
    for scope in _around(variable):
        if isinstance(scope, FUNCTIONS):
            ordered = [a.arg for a in scope.args.posonlyargs + scope.args.args if a.arg != "self"]
            if variable.id in ordered + [a.arg for a in scope.args.kwonlyargs]:
                name = scope.parent.name if scope.name == "__init__" else scope.name
                position = ordered.index(variable.id) if variable.id in ordered else None
                takers.add((name, position, variable.id))
                return []
        if isinstance(scope, (*FUNCTIONS, ast.Module)):
            statements = scope.body if isinstance(scope, ast.Module) else ast.walk(scope)
            given = [
                node if isinstance(node, ast.AugAssign) else node.value
                for node in statements
                if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign)
                and _name(getattr(node, "target", None) or node.targets[0]) == variable.id
            ]
            if given:
                return given
    return []


def _topic(path, call):
    """How a new key begins: with the refusal's code where that is near, or else with its kind."""
    kinds = {"NotFound": "not_found", "InvalidRequest": "invalid_request", "Alert": "push"}
    kinds |= {"Malformed": "invalid_request", "RateLimit": "rate_limited", "tell": "news"}
    for near in (call, *(node for node in _around(call) if isinstance(node, ast.Call))):
        if _name(near.func) in kinds:
            return kinds[_name(near.func)]
        first = getattr(near.args[0], "value", None) if near.args else None
        if isinstance(first, str) and first.isidentifier() and _name(near.func) != "say":
            return first
    parts = Path(path).with_suffix("").parts
    return parts[-1] if parts[1] in ("cpu", "rules") or len(parts) < 3 else parts[1]


def add_keys():
    catalogue = dict(wording.templates())
    for template, place, topic in in_source():
        if template is None:
            print(f"{place}: word this with `say`, so that it can have a key.")
        elif template not in catalogue.values():
            words = re.findall(r"[a-z0-9]+", template.lower().replace("'", ""))
            words = [word for word in words if word not in FILLER | set(topic.split("_"))]
            keys = ["_".join([topic, *words[:count]]) for count in range(3, len(words) + 4)]
            key = next((key for key in keys if key not in catalogue), f"{topic}_{len(catalogue)}")
            catalogue[key] = template
    heading = re.match(r"(#.*\n)*", wording.CATALOGUE.read_text(encoding="utf-8"))[0]
    lines = [f"{k} = {json.dumps(catalogue[k], ensure_ascii=False)}\n" for k in sorted(catalogue)]
    wording.CATALOGUE.write_text(heading + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    add_keys()
