"""What a lesson's page shows in place of the playground: the world, an account, or many seeds."""

from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import POLICY_VALUE
from tui_dq.comparing.sweep import Sweep
from tui_dq.controller.snapshot import LessonPage
from tui_dq.drawing.account import draw_parts, draw_steps
from tui_dq.drawing.cell_values import cell_values_height, draw_cell_values
from tui_dq.drawing.charts import draw_charts, draw_legend, draw_scoreboard
from tui_dq.drawing.maps.panel import agents_of
from tui_dq.drawing.maps.preview import draw_preview
from tui_dq.drawing.maps.render import Overlay
from tui_dq.drawing.scene import Scene
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, centred, heading, padded, space, width_of, wrapped
from tui_dq.studies.charts import Chart, curve_chart, spread_chart
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.sweep_charts import sweep_charts
from tui_dq.text.account import question
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import scoreboard
from tui_dq.text.titles import bands_in_words

WIDE_SCREEN, SHORTEST_CHART, MOST_LUCKY_STEPS = 150, 7, 8
SHORTEST_WORLD, ROOMY_CHART = 9, 14


def draw_world(scene: Scene, width: int, height: int) -> Block:
    overlay = Overlay(scene.cursor, {}, agents_of(scene, range(1) if scene.run.is_shared else scene.shown))
    return draw_preview(scene.run.world, width, height, scene.styles, overlay)


def draw_cell(scene: Scene, width: int, height: int) -> Block:
    """The cursor's entries; and above them, if there is room, the world that the cell is in."""
    world_height = height - cell_values_height(scene)
    if world_height < SHORTEST_WORLD:
        return draw_cell_values(scene, width, height)
    world = padded(draw_world(scene, width, world_height - 1), world_height)
    return world + draw_cell_values(scene, width, height - world_height)


def draw_accounts(page: LessonPage, scene: Scene, width: int, height: int) -> Block:
    """The parts of each shown learner's value; and as many of the first one's luckiest steps as fit."""
    styles = scene.styles
    accounts = [each for each in page.accounts if each.entry.learner in scene.shown]
    if not accounts:
        return _waiting(page.problem or "Replaying the run.", width, styles)
    first = accounts[0]
    block = [*wrapped(question(first), width, styles.bold), []]
    block += draw_parts(accounts, slice(None), width, styles)
    steps = min(height - len(block) - 4, len(first.steps), MOST_LUCKY_STEPS)
    if steps > 0:
        name = short_names(scene.run.learners)[first.entry.learner]
        block += [[], heading(f"Where {name}'s luck came from", width, styles)]
        block += draw_steps(scene.run, first, range(steps), styles)
    return _in_the_middle(block, width, height, styles)


def draw_many_seeds(page: LessonPage, width: int, height: int, styles: Styles) -> Block:
    study = page.study
    if study is None or not study.has_results:
        words = page.problem or "Running many seeds. The first time, this takes a few seconds."
        return _waiting(words, width, styles)
    board: Block = []
    with study.lock:
        result = study.result
        charts = sweep_charts(result)[:1] if isinstance(result, Sweep) else _charts(result, page.charts)
        if isinstance(result, Comparison) and "scoreboard" in page.charts:
            board = draw_scoreboard(scoreboard(result, judge(result), width), width, styles)
    if board and (not charts or height - len(board) < SHORTEST_CHART):
        return _in_the_middle(board, width, height, styles)
    below = _in_the_middle(board, width, 0, styles)
    if board and height - len(board) > ROOMY_CHART:
        below = [[], *below]
    if not board and page.charts != ("policy_worth",):  # That chart shows each run, and has no bands.
        below = [centred(line, width, styles) for line in draw_legend(bands_in_words(False), width, styles)]
    across, room = min(len(charts), 2 + (width >= WIDE_SCREEN)), max(height - len(below), 1)
    return [*padded(draw_charts(charts, across, width, room, styles), room), *below]


def _charts(comparison: Comparison, names: tuple[str, ...]) -> list[Chart]:
    """The final policies stand in where the level has none of the curves that were asked for."""
    charts = [curve_chart(comparison, name) for name in names if name in comparison.results[0].curves]
    if "policy_worth" in names or not (charts or "scoreboard" in names):
        charts.append(spread_chart(comparison, POLICY_VALUE))
    return charts


def _waiting(words: str, width: int, styles: Styles) -> Block:
    return [[], *wrapped(words, width, styles.dim)]


def _in_the_middle(block: Block, width: int, height: int, styles: Styles) -> Block:
    margin = space(max(width - max(map(width_of, block), default=0), 0) // 2, styles)
    return [[] for _ in range((height - len(block)) // 2)] + [[margin, *line] for line in block]
