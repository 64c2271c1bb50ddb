"""The compare screen's questions: its settings, what to sweep, and which seed to open."""

from tui_dq.app.dialogs.form import Field, Form, whole_number
from tui_dq.app.dialogs.menu import Menu
from tui_dq.app.dialogs.settings import settings_fields, settings_from
from tui_dq.comparing.measures import TABLE_ERROR, in_shown_order, measures_of, notable_runs
from tui_dq.comparing.parameter import parameter_names
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.sweep import Sweep
from tui_dq.errors import InputError
from tui_dq.formatting import policy_value
from tui_dq.studies.comparison import Comparison
from tui_dq.text.names import short_names


class PlanForm(Form[Plan]):
    heading = "Options"

    def __init__(self, plan: Plan) -> None:
        self._world, horizon = plan.world, plan.horizon
        fields = [
            Field("runs", "Runs", str(plan.runs), "How many seeds, counting up from the seed below."),
            Field("length", "Length", str(horizon.length), "How long each run is."),
            Field("axis", "Counted in", f"{horizon.axis}s", choices=("steps", "episodes")),
        ]
        super().__init__(fields + settings_fields(plan.world, plan.settings))

    def answer(self, texts: dict[str, str]) -> Plan:
        horizon = Horizon(
            "step" if texts["axis"] == "steps" else "episode", whole_number("length", texts["length"])
        )
        return Plan(
            self._world,
            settings_from(self._world, texts),
            horizon,
            whole_number("number of runs", texts["runs"]),
        )


class SweepForm(Form[str]):
    """Its answer is the text of a sweep, or nothing for a plain comparison."""

    heading = "Sweep"

    def __init__(self, plan: Plan, sweep: Sweep | None) -> None:
        self._plan = plan
        what = (
            "noise scales every random reward about its mean. actions is the count of a tile's action. "
            "An option changes the learners that have it."
        )
        super().__init__(
            [
                Field(
                    "parameter",
                    "Vary",
                    sweep.parameter if sweep else "alpha",
                    what,
                    choices=(*parameter_names(plan), "nothing"),
                ),
                Field(
                    "values",
                    "Values",
                    "",
                    "Put commas between them. α and ε take schedules too: 0.1, 1/n, 1/n^0.8.",
                    "a usual range",
                ),
                Field(
                    "tile", "Tile", "", "For actions: the tile's character, if several tiles have actions."
                ),
            ]
        )

    def answer(self, texts: dict[str, str]) -> str:
        parameter, values, tile = texts["parameter"], texts["values"], texts["tile"]
        if parameter == "nothing":
            return ""
        if tile and parameter != "actions":
            raise InputError("Only a sweep of actions takes a tile.")
        if tile:
            parameter += f":{tile}"
        return Sweep(self._plan, f"{parameter}={values}" if values else parameter).text


def seed_menu(comparison: Comparison) -> Menu[tuple[int, int]]:
    """Its answer is a seed, and the step at which that run ended."""
    rows, answers = [], []
    for measure in in_shown_order(each for each in measures_of(comparison) if each is not TABLE_ERROR):
        for name, results in zip(short_names(comparison.plan.learners), comparison.results, strict=True):
            for word, run in notable_runs(comparison, results, measure).items():
                answers.append(results.seed_and_step(run))
                value = float(measure.of(comparison, results)[run])
                rows.append(
                    [
                        measure.title_in(comparison.plan),
                        name,
                        word,
                        f"seed {answers[-1][0]}",
                        policy_value(value),
                    ]
                )
    return Menu("Open a run in the playground", rows, answers)
