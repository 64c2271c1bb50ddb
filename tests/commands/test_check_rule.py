import pytest
from rule_files import TEMPLATE, VALUE_LINE, looking_up, write

from tui_dq.learning.rules import RULES

SWAPPED = looking_up("mine[best]").replace("mine.argmax", "other.argmax")


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (TEMPLATE, ["behaves as double", "as meant"]),
        (looking_up("other.max()"), ["max of the other table", "A = [0, 1]", "B = [3, 1]", "3 is looked up"]),
        (SWAPPED, ["behaves as inverse", "roles swapped", "smallest update"]),
        (looking_up("mine.max()"), ["its own max", "smallest update"]),
        (
            TEMPLATE.replace("updated=mine", "updated=tables[0]"),
            ["a table that never learns", "never updates B"],
        ),
        (looking_up("min(mine[best], other[best])"), ["behaves as clipped"]),
        (looking_up("tables.minimum().max()"), ["behaves as maxmin", 'acts_on="minimum"']),
        (TEMPLATE.replace("mine.argmax()", "list(mine).index(mine.max())"), ["A tie always goes"]),
    ],
    ids=range(8),
)
def test_it_names_what_a_rule_does(cli, here, text, findings):
    output = cli.output("check-rule", write(here, text))
    assert [each for each in findings if each not in output] == []
    assert ("mistake" in output) == any(
        "table" in each or "own" in each or "roles" in each for each in findings
    )


@pytest.mark.parametrize("name", RULES)
def test_every_built_in_rule_is_told_from_the_others(cli, name):
    output = cli.output("check-rule", name, "--meant", name)
    assert f"behaves as {name} " in output and "as meant" in output and "mistake" not in output


def test_an_error_comes_with_its_line_and_its_case(cli, here):
    result = cli("check-rule", write(here, looking_up("other[1]")))
    assert result.exit_code == 2
    assert f"mine.py:{VALUE_LINE}: IndexError" in result.stderr and "given A = [" in result.stderr
