"""Compiles a user's functions, but only where the result is the one that Python gives.

Python is the reference, since single steps run in it. Where compiled code cannot be sure to agree, it either
does not compile, and the rule runs in Python throughout; or it raises `NeedsPython` for that one step.
"""

import math
import operator
import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import AnalysisPass, FunctionPass, register_pass
from numba.core.errors import NumbaError, UnsupportedError
from numba.core.ir_utils import build_definitions, find_callname, guard
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import GenericRewrites
from numba.extending import intrinsic, overload, register_jitable

from tui_dq.learning.jit.compiler import INLINED
from tui_dq.support.words import printable

# A user's code may make arrays, and fails where Python would.
CHECKED = INLINED | {"_nrt": True, "error_model": "python", "boundscheck": True}
MOST_ITERATIONS = 10_000_000  # of the loops in one call; Python takes about a second over as many
LARGEST_INTEGER = 2.0**62

# Python and Numba both leave these to the C library.
C_MATH = {
    "exp",
    "expm1",
    "log",
    "log1p",
    "log10",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
}
# These do no rounding, or round as IEEE 754 says. Others, such as np.exp or np.sum, differ in the last bit.
EXACT = {
    "math": C_MATH | {"pow", "fabs", "floor", "ceil", "trunc", "copysign", "isfinite", "isinf", "isnan"},
    "numpy": {
        *("array", "asarray", "zeros", "ones", "empty", "full", "copy", "float64", "int64"),
        *("max", "amax", "min", "amin", "argmax", "argmin", "maximum", "minimum", "where", "all", "any"),
        *("abs", "absolute", "sign", "sqrt", "floor", "ceil", "isfinite", "isinf", "isnan", "sort"),
    },
}


class NeedsPython(Exception):
    """Compiled code cannot be sure of Python's result, so Python must take this step."""


def _integer_product(left: Any, right: Any) -> Any:
    """`left * right`, where a Python integer would not have wrapped round."""


def _shift(left: Any, right: Any) -> Any:
    """`left << right`, where a Python integer would not have wrapped round."""


def _power(left: Any, right: Any) -> Any:
    """`left ** right`. Numba and LLVM would multiply, which rounds differently from Python's `pow`."""


@register_jitable(**CHECKED)  # type: ignore[untyped-decorator]
def _check_fits(size: float) -> None:
    if not abs(size) < LARGEST_INTEGER:
        raise NeedsPython


@register_jitable(**CHECKED)  # type: ignore[untyped-decorator]
def _finite(value: float) -> float:
    if not math.isfinite(value):  # Python may raise an error here.
        raise NeedsPython
    return value


@register_jitable(**CHECKED)  # type: ignore[untyped-decorator]
def _count_iteration(count: int) -> int:
    if count >= MOST_ITERATIONS:  # Only Python can be interrupted.
        raise NeedsPython
    return count + 1


@intrinsic  # type: ignore[untyped-decorator]
def _c_pow(typing_context: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = llvm.DoubleType()
        function = cgutils.get_or_insert_function(
            builder.module, llvm.FunctionType(double, [double] * 2), "pow"
        )
        function.attributes.add("nobuiltin")
        return builder.call(function, arguments)

    return types.float64(types.float64, types.float64), generate


def _are_integers(*kinds: Any) -> bool:
    return all(isinstance(kind, types.Integer) for kind in kinds)


@overload(_integer_product, jit_options=CHECKED, strict=False)  # type: ignore[untyped-decorator]
def _compiled_product(left: Any, right: Any) -> Any:
    def checked(left: Any, right: Any) -> Any:
        _check_fits(float(left) * float(right))
        return left * right

    return checked if _are_integers(left, right) else lambda left, right: left * right


@overload(_shift, jit_options=CHECKED, strict=False)  # type: ignore[untyped-decorator]
def _compiled_shift(left: Any, right: Any) -> Any:
    def checked(left: Any, right: Any) -> Any:
        _check_fits(left * 2.0**right if right >= 0 else math.inf)
        return left << right

    return checked


@overload(_power, jit_options=CHECKED, strict=False)  # type: ignore[untyped-decorator]
def _compiled_power(left: Any, right: Any) -> Any:
    def of_integers(left: Any, right: Any) -> Any:
        _check_fits(float(left) ** right if right >= 0 else math.inf)
        return left**right

    return of_integers if _are_integers(left, right) else lambda left, right: _float_power(left, right)


@register_jitable(**CHECKED)  # type: ignore[untyped-decorator]
def _float_power(left: float, right: float) -> Any:
    return _finite(_c_pow(float(left), float(right)))


CHECKED_OPERATORS = {
    operator.mul: _integer_product,
    operator.lshift: _shift,
    operator.pow: _power,
}
CHECKED_CALLS = {("pow", "builtins"): _power, ("pow", "math"): _float_power}


def _call(block: Any, target: Any, function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """Statements that do `target = function(*arguments)`."""
    name = block.scope.redefine("$checked", target.loc)
    return [
        ir.Assign(ir.Global(function.__name__, function, target.loc), name, target.loc),
        ir.Assign(ir.Expr.call(name, arguments, (), target.loc), target, target.loc),
    ]


@register_pass(mutates_CFG=True, analysis_only=False)
class _AddChecks(FunctionPass):  # type: ignore[misc]
    """Checks the arithmetic that can overflow, and counts the iterations of loops."""

    _name = "tui_dq_add_checks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function, blocks = state.func_ir, state.func_ir.blocks
        function._definitions = build_definitions(blocks)
        for block in blocks.values():
            block.body = [new for old in block.body for new in self._checked(function, block, old)]
        entry = blocks[min(blocks)]
        count = entry.scope.redefine("tui_dq_iterations", entry.loc)
        entry.insert_before_terminator(ir.Assign(ir.Const(0, entry.loc), count, entry.loc))
        for label, block in blocks.items():
            # Every loop has a jump backwards.
            if any(target <= label for target in block.terminator.get_targets()):
                block.body[-1:-1] = _call(block, count, _count_iteration, count)
        function._definitions = build_definitions(blocks)
        return True

    @staticmethod
    def _checked(function: Any, block: Any, statement: Any) -> list[Any]:
        if not isinstance(statement, ir.Assign) or not isinstance(statement.value, ir.Expr):
            return [statement]
        target, value = statement.target, statement.value
        if value.op in ("binop", "inplace_binop"):
            checked = CHECKED_OPERATORS.get(value.fn if value.op == "binop" else value.immutable_fn)
            if checked is _integer_product and value.op == "inplace_binop":
                # An array must still be multiplied in place, so the checked product is only a check.
                unused = block.scope.redefine("$product", target.loc)
                return [*_call(block, unused, checked, value.lhs, value.rhs), statement]
            if checked is not None:
                return _call(block, target, checked, value.lhs, value.rhs)
        elif value.op == "call":
            name = guard(find_callname, function, value) or ("", "")
            if name in CHECKED_CALLS:
                return _call(block, target, CHECKED_CALLS[name], *value.args)
            if name[1] == "math" and name[0] in C_MATH:
                result = block.scope.redefine("$result", target.loc)
                return [ir.Assign(value, result, target.loc), *_call(block, target, _finite, result)]
        return [statement]


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseInexact(AnalysisPass):  # type: ignore[misc]
    """Refuses the calls and the types whose compiled results may differ from Python's."""

    _name = "tui_dq_refuse_inexact"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if culprit := self._inexact(state, statement):
                    raise UnsupportedError(f"<<{culprit} may round differently there>>", loc=statement.loc)
        return False

    @staticmethod
    def _inexact(state: Any, statement: Any) -> str:
        kind, value = state.typemap[statement.target.name], statement.value
        number = kind.dtype if isinstance(kind, types.Array) else kind
        if isinstance(number, types.Number) and number.bitwidth != 64:
            return str(number)
        if not isinstance(value, ir.Expr):
            return ""
        if value.op == "binop" and value.fn is operator.matmul:
            return "@"
        if value.op != "call":
            return ""
        name, home = guard(find_callname, state.func_ir, value, state.typemap) or ("", "")
        if isinstance(home, ir.Var):  # a method
            is_array = isinstance(state.typemap[home.name], types.Array)
            return f"an array's {name}" if is_array and name not in EXACT["numpy"] else ""
        if home == "builtins":
            return (
                name if name == "hash" or (name == "round" and len(value.args) + len(value.kws) > 1) else ""
            )
        package = home.partition(".")[0]
        return f"{package}.{name}" if package in EXACT and name not in EXACT[package] else ""


class _UserCodeCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_AddChecks, GenericRewrites)
        pipeline.add_pass_after(_RefuseInexact, NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]


class RuleRefused(BaseException):
    """A rule cannot be compiled. Numba would catch an Exception, and retry callers for half a minute."""


class _RuleCompiler(_UserCodeCompiler):
    def compile_extra(self, func: Any) -> Any:
        try:
            return super().compile_extra(func)
        except NumbaError as error:
            raise RuleRefused(str(error)) from None


_registered: set[Callable[..., Any]] = set()


def register(functions: Iterable[Callable[..., Any]], rule: Callable[..., Any]) -> None:
    """Let compiled code call a user's functions. `rule` is the one of them that the step calls."""
    for function in set(functions) - _registered:
        compiler = _RuleCompiler if function is rule else _UserCodeCompiler
        register_jitable(pipeline_class=compiler, **CHECKED)(function)
        _registered.add(function)


def in_brief(error: BaseException, path: str) -> str:
    """What could not be compiled, from Numba's pages of explanation."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(Path(path).name)}", line (\d+)', text)
    where = f"line {lines[0]}" if lines else "it"
    causes = (
        re.findall("<<(.+?)>>", text)
        or re.findall(r"Failed in nopython mode pipeline.*\n\s*(.+)", text)
        or text.splitlines()[:1]
    )
    if re.search("Unknown attribute '(at|tables)' of type (array|list)", text):
        causes = ["it puts an array or a list where only a row compiles"]
    cause = textwrap.shorten(causes[-1] if causes else type(error).__name__, 100, placeholder="…")
    cause = re.sub(
        r"No implementation of function Function\(<\S+(?: function)? '?([\w.]+).*",
        r"\1 of these types",
        cause,
    )
    return printable(f"Numba cannot compile {where} ({cause})")
