import csv
import threading

from tui_dq import Run
from tui_dq.runs.spreadsheet import tables_writer


def rows_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_tables_are_exported_as_they_were_when_asked_for(new_run, fairground, tmp_path):
    run, expected = new_run(fairground), {}
    for record in (record for _ in range(200) for record in run.step_once()):
        key = (record.learner.label, record.updated, *map(str, record.state), record.action)
        updates = 1 + expected.get(key, (0, 0))[1]
        expected[key] = record.update.new, updates, run.solution.q[record.entry]
    write = tables_writer(run)
    run.go_to(300)
    write(tmp_path / "tables.csv", threading.Event())
    rows = rows_in(tmp_path / "tables.csv")
    assert (len(rows), {row["step"] for row in rows}) == (3 * run.world.entries, {"200"})
    assert expected == {
        tuple(row[name] for name in ("learner", "table", "row", "column", "action")): (
            float(row["value"]),
            int(row["updates"]),
            float(row["true_q"]),
        )
        for row in rows
        if row["updates"] != "0"
    }


def test_names_stay_text_and_an_unknown_truth_stays_empty(new_run, level_file, tmp_path):
    run = new_run(level_file("map = 'S'\n[tiles]\nS = { actions = [{ name = '=f(\"é\",1)', to = 'end' }] }"))
    tables_writer(Run(run.world, run.settings))(tmp_path / "tables.csv", threading.Event())
    assert {(row["action"], row["true_q"]) for row in rows_in(tmp_path / "tables.csv")} == {
        ('\'=f("é",1)', "")
    }
