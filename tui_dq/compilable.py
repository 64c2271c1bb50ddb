"""Marks the plain Python that also runs compiled, without importing the compiler."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

Code = TypeVar("Code", bound=Callable[..., Any])

# In a marked dataclass, a number that is compiled in, so that loops over it unroll.
Constant: TypeAlias = Annotated[int, "constant"]

MARKED: list[Callable[..., Any]] = []


def compilable(code: Code) -> Code:
    """Let compiled code call this function, or build this dataclass. It is returned unchanged."""
    MARKED.append(code)
    return code
