"""Reads a tool's parameters where they are written beside its map, as `name=value` or `name: "value"`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from tui_dq.importing.formats import ImportParameter, Values
from tui_dq.importing.tokens import Token
from tui_dq.level.error import LevelError

TRUTH_VALUES = {"True": 1.0, "False": 0.0, "true": 1.0, "false": 0.0}
Assignments = dict[str, list[tuple[int, list[Token]]]]  # by name, each line and expression


def read_parameters(tokens: list[Token], parameters: dict[str, ImportParameter]) -> Values:
    """Each parameter's numbers, or its default if the text does not set it."""
    assigned: Assignments = defaultdict(list)
    for name, expression in _assignments(tokens):
        assigned[name.text].append((name.line, expression))
    return {
        name: _value(name, parameter, assigned) or _default(parameter, tokens)
        for name, parameter in parameters.items()
    }


def _default(parameter: ImportParameter, tokens: list[Token]) -> tuple[float, ...]:
    for environment, default in parameter.other_defaults:
        if _mentions(tokens, environment):
            return (default,)
    return parameter.default


def _mentions(tokens: list[Token], text: str) -> bool:
    return any(token.text == text or _mentions(token.items, text) for token in tokens)


def _value(name: str, parameter: ImportParameter, assigned: Assignments) -> tuple[float, ...] | None:
    given = None
    for line, expression in _written_values(name, assigned):
        numbers = _numbers(expression)
        if len(numbers) != len(parameter.default) or not all(map(parameter.allows, numbers)):
            cause = "Nothing is run here, so write" if expression[0].kind == "word" else "Write"
            raise LevelError(f"{cause} {name} as {parameter.expected}.", "", line)
        if given not in (None, numbers):
            raise LevelError(f"{name} has a second, different value here. Keep one.", "", line)
        given = numbers
    return given


def _written_values(name: str, assigned: Assignments) -> Iterator[tuple[int, list[Token]]]:
    """What is assigned to a name, with a variable replaced by what the text assigns to it, if anything."""
    followed = set()
    for line, expression in assigned[name]:
        variable = expression[0].text if len(expression) == 1 and expression[0].kind == "word" else None
        if variable == "None" or variable in followed:
            continue
        # Passing a variable on under its own name, as in f(noise=noise), gives it no value.
        values = [each for each in assigned.get(variable or "", []) if each[1][0].text != variable]
        if values:
            followed.add(variable)
        yield from values or [(line, expression)]


def _assignments(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    for index, token in enumerate(tokens):
        if token.items:
            yield from _assignments(token.items)
        elif token.kind in ("word", "string"):
            # Enough tokens to pass a type, and then to tell a fraction from a longer expression.
            rest = list(takewhile(lambda each: not each.is_first, tokens[index + 1 : index + 8]))
            if token.kind == "word" and _is_annotation(rest):
                rest = rest[2:]
            if len(rest) > 1 and rest[0].text in ("=", ":"):
                yield token, rest[1:]


def _is_annotation(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[0].text == ":" and tokens[1].text in ("bool", "int", "float")


def _numbers(expression: list[Token]) -> tuple[float, ...]:
    """A number, a fraction or a tuple of numbers. Anything else gives none."""
    try:
        match expression:
            case [Token(kind="list", items=items)]:
                return tuple(float(item.text) for item in items)
            case [Token(text=text)]:
                return (TRUTH_VALUES[text] if text in TRUTH_VALUES else float(text),)
            case [top, Token(text="/"), bottom]:
                return (float(top.text) / float(bottom.text),)
    except (ValueError, ZeroDivisionError):
        pass
    return ()
