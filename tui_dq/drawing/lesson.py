"""A lesson's page: its words, its question, and any charts that take the playground's place."""

from dataclasses import dataclass

from rich.segment import Segment

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.sweep import Sweep
from tui_dq.controller.snapshot import LessonPage
from tui_dq.drawing.charts import draw_charts, draw_legend
from tui_dq.drawing.spacing import MARGIN
from tui_dq.drawing.status import draw_bar
from tui_dq.drawing.styles import Styles, style
from tui_dq.drawing.text import Block, Line, centred, padded, width_of, wrapped
from tui_dq.studies.charts import curve_chart, spread_chart
from tui_dq.studies.sweep_charts import sweep_charts
from tui_dq.text.titles import bands_in_words

TEXT_LINES, WIDEST_TEXT, WIDE_SCREEN = 4, 110, 150


@dataclass(frozen=True)
class Caption:
    page: LessonPage

    def draw(self, width: int, styles: Styles) -> Block:
        """As many lines as the words need, but no fewer than most pages do, so that the screen stays put."""
        margin = " " * MARGIN
        inner = width - 2 * len(margin)
        title = draw_bar(self.page.title, [], ["{} of {}".format(*self.page.place)], width, styles)
        words = wrapped(self.page.text or "…", min(inner, WIDEST_TEXT), styles.text) + self._question(styles)
        body = ([Segment(margin, styles.text), *line] for line in padded(words, max(len(words), TEXT_LINES)))
        return [*title, *body, self._keys(width, styles)]

    def _question(self, styles: Styles) -> Block:
        if self.page.prediction is None:
            return []
        choices, right = self.page.prediction.choices, self.page.prediction.right
        if self.page.guess is None:
            line: Line = []
            for index, choice in enumerate(choices, 1):
                line += [Segment(f" {index} ", styles.cursor), Segment(f" {choice}   ", styles.bold)]
            return [line]
        if self.page.guess == right:  # In quotes, since "It is right" would read as praise.
            return [[Segment(f'Yes, it is "{choices[right]}".', styles.key)]]
        said = f'You said "{choices[self.page.guess]}". ' if self.page.guess >= 0 else ""
        return [[Segment(f'{said}It is "{choices[right]}".', styles.warning if said else styles.key)]]

    def _keys(self, width: int, styles: Styles) -> Line:
        scheme = styles.scheme
        hints = {"space": "next", "b": "back", "esc": "leave and play", "?": "help", "q": "quit"}
        if self.page.prediction is not None and self.page.is_asking:
            hints = {f"1-{len(self.page.prediction.choices)}": "predict"} | hints | {"space": "show me"}
        key, plain = style(scheme.text, scheme.bar, bold=True), style(scheme.text, scheme.bar)
        line: Line = []
        for name, words in hints.items():
            line += [Segment(f" {name}", key), Segment(f" {words} ", plain)]
        return [*line, Segment(" " * (width - width_of(line)), plain)]

    def draw_exhibit(self, width: int, height: int, styles: Styles) -> Block:
        study = self.page.study
        if study is None or not study.has_results:
            return [
                [],
                [Segment("Running many seeds. The first time, this takes a few seconds.", styles.dim)],
            ]
        with study.lock:
            result = study.result
            if isinstance(result, Sweep):
                charts = sweep_charts(result)[:1]
            else:
                known = [name for name in self.page.charts if name in result.results[0].curves]
                charts = [curve_chart(result, name) for name in known]
                if "policy_worth" in self.page.charts or not charts:
                    charts.append(spread_chart(result, Measure.POLICY_VALUE))
        across = min(len(charts), 2 + (width >= WIDE_SCREEN))
        legend = draw_legend(bands_in_words(False), width, styles)
        room = max(height - len(legend), 1)
        grid = padded(draw_charts(charts, across, width, room, styles), room)
        return [*grid, *(centred(line, width, styles) for line in legend)]
