"""Read the plural and select arguments of an ICU message, also a broken one."""

import re
from dataclasses import dataclass, field

from mqmkit.core.model import Span

PLURAL_CATEGORIES = frozenset({"zero", "one", "two", "few", "many", "other"})
# Any word may stand for the keyword, so that a translated one is seen as such.
_HEAD = re.compile(r"\{\s*([\w.$-]+)\s*,\s*(\w+)\s*,\s*(?:offset\s*:\s*\d+\s*)?(?=[^\s{}]{1,99}\s*\{)")
_CASE = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_SYNTAX = re.compile(r"'[{}#][^']{0,999}'|[{}#]")


@dataclass
class Argument:
    span: Span  # of its head
    name: str
    keyword: str
    cases: dict[str, Span] = field(default_factory=dict)
    shows_number: bool = False  # has a #
    closed: bool = False


def read_arguments(text: str) -> tuple[list[Argument], list[Span]]:
    """The arguments, and the spans of their syntax: what lies between those is the text of the cases."""
    arguments: list[Argument] = []
    syntax: list[Span] = []
    inside: list[Argument | None] = []  # None: within the braces of a simple placeholder
    at = 0
    while match := _SYNTAX.search(text, at):
        start, at = match.span()
        if match[0] == "#":
            if counted := next((a for a in inside[:-9:-1] if a and a.keyword != "select"), None):
                counted.shows_number = True
                syntax.append((start, at))
            continue
        if match[0] == "{" and (head := _HEAD.match(text, start)):
            argument, at = Argument((start, head.end(2)), head[1], head[2]), head.end()
            arguments.append(argument)
        elif match[0] == "}" and inside and (above := inside.pop()):
            argument = above
        else:
            inside += [None] * (match[0] == "{")
            continue
        if case := _CASE.match(text, at):
            argument.cases[case[1]], at = case.span(1), case.end()
            inside.append(argument)
        elif end := _END.match(text, at):
            argument.closed, at = True, end.end()
        syntax.append((start, at))
    return arguments, syntax
