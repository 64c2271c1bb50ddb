"""Reads a tool's parameters where they are written beside its map, as `name=value` or `name: "value"`."""

from collections.abc import Iterator
from itertools import islice, takewhile

from tui_dq.importing.formats import ImportParameter, Values
from tui_dq.importing.tokens import Token
from tui_dq.level.error import LevelError

TRUTH_VALUES = {"True": 1.0, "False": 0.0, "true": 1.0, "false": 0.0}


def read_parameters(tokens: list[Token], parameters: dict[str, ImportParameter]) -> Values:
    """Each parameter's numbers, or its default. A value that is a variable is passed over."""
    given: Values = {}
    for name, expression in _assignments(tokens, parameters):
        if expression[0].kind == "word" and expression[0].text not in TRUTH_VALUES:
            continue
        parameter, numbers = parameters[name.text], _numbers(expression)
        if len(numbers) != len(parameter.default) or not all(map(parameter.allows, numbers)):
            raise LevelError(f"Write {name.text} as {parameter.expected}.", "", name.line)
        if given.setdefault(name.text, numbers) != numbers:
            raise LevelError(f"{name.text} has a second, different value here. Keep one.", "", name.line)
    return {name: parameter.default for name, parameter in parameters.items()} | given


def _assignments(
    tokens: list[Token], names: dict[str, ImportParameter]
) -> Iterator[tuple[Token, list[Token]]]:
    for index, token in enumerate(tokens):
        if token.items:
            yield from _assignments(token.items, names)
        elif token.text in names:
            # Four tokens are enough to tell a fraction from a longer expression.
            rest = takewhile(lambda each: not each.is_first, tokens[index + 1 : index + 6])
            sign, expression = list(islice(rest, 1)), list(rest)
            if expression and sign[0].text in ("=", ":"):
                yield token, expression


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
