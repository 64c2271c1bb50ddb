"""What a sweep varies: its name, its values, and the plan at each value."""

from dataclasses import replace

from msgspec.structs import replace as changed

from tui_dq.comparing.level_changes import with_actions, with_noise, with_slip
from tui_dq.comparing.plan import Plan
from tui_dq.errors import InputError
from tui_dq.learning.labels import learner_error
from tui_dq.learning.learner import COINS, Learner, parse_number
from tui_dq.level.checks import check_level
from tui_dq.level.error import SourceError
from tui_dq.level.rates import parse_rate
from tui_dq.level.schema import MAX_ACTIONS, MAX_MAGNITUDE
from tui_dq.wording import listed, quoted, suggestion
from tui_dq.world.world import World

Value = float | str  # A schedule or a coin is text.

MAX_VALUES = 50
OF_THE_LEVEL = ("slip", "noise", "actions")
SHARED = ("alpha", "epsilon", "gamma", "initial")  # the settings that all learners have
OPTION = "option:"  # before a rule's option that has one of the names above
BOUNDS = {"gamma": (0, 1), "slip": (0, 1), "noise": (0, 1000), "actions": (1, MAX_ACTIONS)}
USUAL_VALUES: dict[str, tuple[Value, ...]] = {
    "alpha": (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8),
    "epsilon": (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8),
    "gamma": (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
    "slip": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
    "noise": (0, 0.1, 0.25, 0.5, 1, 1.5, 2),
    "actions": (1, 2, 4, 8, 16, 32, 64),
    "initial": (-10, -3, -1, 0, 1, 3, 10),
    "tables": (2, 3, 4, 6, 8),
    "c": (0.1, 0.3, 1, 3, 10, 30, 100),
    "beta": (1, 1.5, 2, 3, 4),
    "coin": tuple(COINS),
}


def parameter_names(plan: Plan) -> list[str]:
    """What a sweep of this plan may name: the settings, the level's numbers, and its learners' options."""
    options = (
        OPTION + name if name in OF_THE_LEVEL else name
        for learner in plan.learners
        for name in learner.option_names
    )
    return list(dict.fromkeys(["alpha", "epsilon", "gamma", *OF_THE_LEVEL, "initial", *options]))


def value_text(value: Value) -> str:
    """As a user would type it."""
    return value if isinstance(value, str) else f"{value:.15g}"


class Parameter:
    """`text` is `NAME` or `NAME=VALUE,VALUE,...`, and `actions:X` names the tile X."""

    def __init__(self, plan: Plan, text: str) -> None:
        self._plan = plan
        self.name, self.tile, typed = _parse(text, parameter_names(plan))
        if not typed and self.name not in USUAL_VALUES:
            raise InputError(f"{self.name} has no usual values. Give some, as in {self.name}=1,2,4.")
        self.values = sorted(set(map(self._read, typed or USUAL_VALUES[self.name])), key=self._order)
        if len(self.values) > MAX_VALUES:
            raise InputError(f"The sweep has {len(self.values)} values, and the limit is {MAX_VALUES}.")
        # A world is slow to build, and what is wrong with one shows at an end of the range.
        for value in (self.values[0], self.values[-1]) if self.name in OF_THE_LEVEL else self.values:
            self.plan_at(value)

    def _read(self, typed: Value) -> Value:
        if self.name in ("alpha", "epsilon"):
            rate = parse_rate(self.name, typed)
            return str(rate) if rate.power else rate.first
        if self.name == "coin":
            return str(typed).strip().lower()
        number = parse_number(self.name, typed, *BOUNDS.get(self.name, (-MAX_MAGNITUDE, MAX_MAGNITUDE)))
        if self.name == "actions" and number % 1:
            raise InputError("A count of actions must be a whole number.")
        return number

    def _order(self, value: Value) -> tuple[float, Value]:
        """Numbers rise; then come the schedules, from the slowest decay."""
        is_schedule = isinstance(value, str) and self.name != "coin"
        return parse_rate(self.name, value).power if is_schedule else 0, value

    def plan_at(self, value: Value) -> Plan:
        plan = self._plan
        if self.name in OF_THE_LEVEL:
            return replace(plan, world=self._world_at(float(value)))
        if not any(map(self.applies_to, plan.learners)):
            raise InputError(
                f"Every learner that has {self.name} sets its own, so the sweep would change nothing."
            )
        if self.name in SHARED:
            settings = changed(plan.settings, **{self.name: value})
            learners = [learner.with_defaults(settings.learning(plan.world)) for learner in plan.learners]
            return replace(plan, settings=settings, learners=learners)
        return replace(plan, learners=[self._learner_at(learner, value) for learner in plan.learners])

    def applies_to(self, learner: Learner) -> bool:
        """Whether the value matters to this learner: it has the option, and its label does not set it."""
        if self.name in (*OF_THE_LEVEL, "gamma"):
            return True
        option = self.name.removeprefix(OPTION)
        return option in learner.option_names and option not in learner.own_options

    def _learner_at(self, learner: Learner, value: Value) -> Learner:
        if not self.applies_to(learner):
            return learner
        try:
            # Its own options are set again, since one table would leave it no coin.
            for option, text in ((self.name.removeprefix(OPTION), str(value)), *learner.typed.options):
                learner = learner.with_option(option, text)
        except InputError as error:
            raise learner_error(learner.label, error) from None
        return learner

    def _world_at(self, value: float) -> World:
        level = self._plan.world.level
        if self.name == "slip":
            level = with_slip(level, value)
        elif self.name == "noise":
            level = with_noise(level, value)
        else:
            level = with_actions(level, self.tile, int(value))
        try:
            check_level(level)
        except SourceError as fault:
            raise InputError(f"With {self.name} at {value:g}: {fault.reason}") from None
        return World(level)


def _parse(text: str, names: list[str]) -> tuple[str, str, list[str]]:
    """The name, the tile and the values."""
    name, tile, rest = text.strip(), "", ""
    if name.lower().startswith("actions:") and len(name) > len("actions:"):
        name, tile, rest = "actions", name[8], name[9:]  # The tile may be any character, even "=".
    else:
        name, equals, rest = name.partition("=")
        rest = equals + rest
    name = name.strip().lower()
    if name not in names or rest[:1] not in ("", "="):
        guess = "" if name in names else suggestion(name, names)
        raise InputError(
            f"{quoted(text)} is no sweep of these learners.{guess} "
            f"Name {listed(names)}, with any values: alpha=0.05,0.1,1/n."
        )
    return name, tile, rest[1:].split(",") if rest else []
