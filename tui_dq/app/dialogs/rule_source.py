"""The source of the running rules."""

import inspect
from collections.abc import Sequence

from rich.syntax import Syntax
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tui_dq.app.dialogs.dialog import Dialog
from tui_dq.app.panel import styles_of
from tui_dq.learning.learner import Learner
from tui_dq.wording import printable


class RuleSourceDialog(Dialog[None]):
    DEFAULT_CSS = """
    RuleSourceDialog > Vertical { width: 118; }
    RuleSourceDialog VerticalScroll { height: auto; max-height: 90vh; }
    RuleSourceDialog Static { margin-top: 1; }
    """
    heading = "The running rules"
    keys = "↑↓ scroll · esc closes"

    def __init__(self, learners: Sequence[Learner]) -> None:
        super().__init__()
        self._learners = learners

    def body(self) -> ComposeResult:
        styles, theme = styles_of(self.app), "github-dark" if self.app.current_theme.dark else "friendly"
        with VerticalScroll():
            for rule in dict.fromkeys(learner.rule for learner in self._learners):
                title = Text()
                for index, learner in enumerate(self._learners):
                    if learner.rule is rule:
                        title.append(f" {index + 1} ", styles.badge(index)).append(
                            f" {learner.label}  ", styles.learner(index)
                        )
                lines = (rule.source or inspect.getsource(rule.look_up)).expandtabs(4).rstrip().splitlines()
                code = "\n".join(map(printable, lines))
                yield Static(title)
                yield Static(
                    Syntax(
                        code,
                        "python",
                        theme=theme,
                        word_wrap=True,
                        line_numbers=bool(rule.source),
                        background_color=styles.scheme.paper,
                    )
                )
