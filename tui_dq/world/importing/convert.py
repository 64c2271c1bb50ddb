"""Writes another tool's map as a commented level, with the parameters that are set beside it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_letters

from tui_dq.support.words import character_name, quoted
from tui_dq.world.importing.finding import (
    SEPARATORS,
    TOO_LARGE,
    NumberedRow,
    find_map,
    literal_text,
    string_of,
)
from tui_dq.world.importing.formats import FORMATS, Format, ImportParameter, Values
from tui_dq.world.level.foreign import NUMBER, format_of
from tui_dq.world.level.map_text import check_spaces_as_floor, parse_map
from tui_dq.world.level.schema import BUILT_IN_TILES, MAX_MAGNITUDE, MAX_SIDE
from tui_dq.world.level.source import LevelError, SourceError, check_plain_text

LETTERS = ascii_letters + "".join(filter(str.isalpha, map(chr, range(0xC0, 0x250))))
EXIT_CHARACTERS = [letter for letter in LETTERS if letter not in BUILT_IN_TILES]
TRUTH_VALUES = {"True": 1.0, "False": 0.0, "true": 1.0, "false": 0.0}

Assignments = dict[str, list[ast.expr]]  # by name


def import_map(format_name: str, text: str, filename: str) -> str:
    """The text of a level that is sure to load, or a `LevelError` at a line of `text`."""
    check_plain_text(text, filename)
    source, text = FORMATS[format_name], text.removeprefix("\ufeff")
    exits: dict[float, str] = {}
    try:
        found, program = find_map(source, text)
        rows = _rows(source, found, exits)
        settings = source.settings(_read_parameters(program, source.parameters))
    except LevelError as error:
        other = format_of(text)
        hint = f" It looks like a map for: tui-dq import {other}" if other not in (None, format_name) else ""
        raise LevelError(error.reason + hint, filename, error.line) from None
    except (RecursionError, ValueError):  # `ast.unparse` refuses an integer of thousands of digits.
        raise LevelError(TOO_LARGE, filename, 1) from None
    drawing = "\n".join(rows)
    tiles = "".join(
        f'"{character}" = {{ actions = [{{ name = "exit", reward = {reward!r}, to = "end" }}] }}\n'
        for reward, character in exits.items()
    )
    heading = f'# A map from {source.title}, with its dynamics. Here "." is floor.'
    return f"{heading}\nmap = '''\n{drawing}\n'''\n\n{settings}{tiles}"


def _rows(source: Format, given: list[NumberedRow], exits: dict[float, str]) -> tuple[str, ...]:
    _check_floor(source, given)
    lines, drawn = [], list[str]()
    for line, row in given:
        if len(drawn) == MAX_SIDE:
            raise LevelError(f"The map is past the limit of {MAX_SIDE} rows. Remove some.", "", line)
        lines.append(line)
        try:
            drawn.append(_redrawn(source, row, exits))
        except SourceError as error:
            raise LevelError(error.reason, "", line) from None
    if not drawn:
        raise LevelError("The map is empty. Paste its rows.", "", 1)
    if not any("S" in row for row in drawn):
        raise LevelError("The map has no start. Draw an S.", "", lines[0])
    try:
        return parse_map("\n".join(drawn), {*BUILT_IN_TILES, *exits.values()})
    except SourceError as error:
        raise _in_source_terms(source, error, lines[error.map_line]) from None


def _check_floor(source: Format, given: list[NumberedRow]) -> None:
    """Spaces that stand for floor are reported before any other character, as they are in a level."""
    rows = [row for _, row in given if isinstance(row, str)]
    if not source.has_exits and len(rows) == len(given):
        try:
            check_spaces_as_floor(rows, SEPARATORS)
        except SourceError as error:
            raise _in_source_terms(source, error, given[error.map_line][0]) from None


def _in_source_terms(source: Format, error: SourceError, line: int) -> LevelError:
    """The error with the format's own character for floor in its fix."""
    return LevelError(error.reason.replace('"."', quoted(next(iter(source.cells)))), "", line)


def _redrawn(source: Format, row: str | list[str], exits: dict[float, str]) -> str:
    """A row in the level's characters. Gaps between single characters are left for `parse_map` to judge."""
    if isinstance(row, str) and not source.has_exits:
        return re.sub(f"[^{SEPARATORS}]", lambda cell: _character(source, cell[0], exits), row)
    if isinstance(row, str):
        row = source.cells_of(row)
    if not row:
        raise SourceError("This row of the map is empty. Remove it.")
    if len(row) > MAX_SIDE:
        raise SourceError(f"This row is past the limit of {MAX_SIDE} cells. Shorten it.")
    return "".join(_character(source, cell, exits) for cell in row)


def _character(source: Format, cell: str, exits: dict[float, str]) -> str:
    if cell in source.cells:
        return source.cells[cell]
    if not (source.has_exits and re.fullmatch(NUMBER, cell)):
        name = character_name(cell) if len(cell) == 1 else quoted(cell)
        raise SourceError(f"{name} is not a cell of {source.title}. Use {source.legend}.")
    if abs(reward := float(cell)) > MAX_MAGNITUDE:
        raise SourceError(
            f"The exit {quoted(cell)} is past the limit of ±{MAX_MAGNITUDE:g}. Make it smaller."
        )
    if reward not in exits:
        if len(exits) == len(EXIT_CHARACTERS):
            raise SourceError(
                f"The map is past the limit of {len(exits)} different exits. Use fewer numbers."
            )
        sign = "+" if reward > 0 else "-" if reward < 0 else "0"
        exits[reward] = EXIT_CHARACTERS[len(exits)] if sign in exits.values() else sign
    return exits[reward]


def _read_parameters(program: list[ast.stmt], parameters: dict[str, ImportParameter]) -> Values:
    """Each parameter's numbers, or its default if the program does not set it."""
    nodes = [node for statement in program for node in ast.walk(statement)]
    assigned: Assignments = defaultdict(list)
    for name, value in sorted(
        (pair for node in nodes for pair in _assignments(node)), key=lambda pair: pair[1].lineno
    ):
        # In arguments that are pasted without their call, the comma after each makes a tuple.
        assigned[name].append(
            value.elts[0] if isinstance(value, ast.Tuple) and len(value.elts) == 1 else value
        )
    strings, values = set(map(string_of, nodes)), {}
    for name, parameter in parameters.items():
        defaults = ((default,) for environment, default in parameter.other_defaults if environment in strings)
        values[name] = _value(name, parameter, assigned) or next(defaults, parameter.default)
    return values


def _assignments(node: ast.AST) -> list[tuple[str, ast.expr]]:
    """The names that a node sets, with their values."""
    match node:
        case ast.Assign(targets=targets, value=value):
            return [(ast.unparse(target), value) for target in targets]
        case ast.AnnAssign():  # A CS188 test file has `name: "value"`.
            given = node.value or node.annotation
            return [(ast.unparse(node.target), given)] if node.value or literal_text(given) else []
        case ast.keyword(arg=str(name)):
            return [(name, node.value)]
        case ast.Dict():
            items = zip(node.keys, node.values, strict=True)
            return [(string_of(key) or ast.unparse(key), value) for key, value in items if key]
        case ast.arguments():
            names = reversed([*node.posonlyargs, *node.args, *node.kwonlyargs])
            defaults = zip(names, reversed([*node.defaults, *node.kw_defaults]), strict=False)
            return [(argument.arg, default) for argument, default in defaults if default]
    return []


def _value(name: str, parameter: ImportParameter, assigned: Assignments) -> tuple[float, ...] | None:
    given = None
    for expression in _written_values(name, assigned):
        numbers = _numbers(expression)
        if len(numbers) != len(parameter.default) or not all(map(parameter.allows, numbers)):
            is_computed = any(isinstance(node, ast.Name) for node in ast.walk(expression))
            cause = "Nothing is run here, so write" if is_computed else "Write"
            raise LevelError(f"{cause} {name} as {parameter.expected}.", "", expression.lineno)
        if given not in (None, numbers):
            raise LevelError(f"{name} has a second, different value here. Keep one.", "", expression.lineno)
        given = numbers
    return given


def _written_values(name: str, assigned: Assignments) -> Iterator[ast.expr]:
    """What is assigned to a name, with a variable replaced by what the program assigns to it, if anything."""
    followed = set()
    for expression in assigned[name]:
        code = ast.unparse(expression)
        if code == "None" or code in followed:
            continue
        # Passing a variable on under its own name, as in f(noise=noise), gives it no value.
        values = [each for each in assigned.get(code, []) if ast.unparse(each) != code]
        if values:
            followed.add(code)
        yield from values or [expression]


def _numbers(expression: ast.expr) -> tuple[float, ...]:
    """A number, a fraction or a tuple of numbers. Anything else gives none."""
    try:
        match expression:
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return tuple(map(_number, items))
            case ast.BinOp(left=top, op=ast.Div(), right=bottom):
                return (_number(top) / _number(bottom),)
        return (_number(expression),)
    except (ValueError, ZeroDivisionError):
        return ()


def _number(expression: ast.expr) -> float:
    text = string_of(expression) or ast.unparse(expression)
    return TRUTH_VALUES[text] if text in TRUTH_VALUES else float(text)
