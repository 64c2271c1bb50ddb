"""Bad input becomes a message on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual.dom import DOMNode

from tui_dq.errors import InputError


@contextmanager
def show_errors(node: DOMNode) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        node.app.notify(str(error), severity="error", markup=False, timeout=10)
