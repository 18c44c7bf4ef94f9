"""Tasks as a user meets them, through `squarc run`."""

import numpy as np
import pytest
from support import export_rows, refusal, run_study, write_json, write_table

NETWORK = {"type": "esn", "nodes": 60, "spectral_radius": 0.8, "input_scale": 0.5, "leak_rate": 1, "density": 1}
NETWORK |= {"input_density": 1}
DELAY_LINE = {"type": "delay_taps"}


def pipeline(substrate, tasks):
    return {
        "substrates": {"device": substrate},
        "tasks": tasks,
        "definition": {"metrics": ["kernel_rank"]},
        "exploration": {"search": "random", "evaluations": 1, "runs": 1},
    }


def errors(tmp_path, substrate, tasks, name="study"):
    """The test error on each task."""
    (row,) = export_rows(run_study(tmp_path, pipeline(substrate, tasks), name=name))
    return {task: float(row[f"{task}.test"]) for task in tasks}


def refused(tmp_path, task, substrate=NETWORK):
    file = write_json(tmp_path / "pipeline.json", pipeline(substrate, {"task": task}))
    return refusal("run", file, "--out", tmp_path / "refused")


# What a dead device scores: an NMSE of 1, or the error rate of a guess.
CHANCE = dict.fromkeys(["narma", "santa_fe", "henon", "mackey_glass", "lorenz", "channel_equalisation", "waveform"], 1)
CHANCE |= {"parity": 1 / 2, "iris": 2 / 3}


def test_one_network_learns_every_task(tmp_path):
    scores = errors(tmp_path, NETWORK, {task: task for task in CHANCE})
    assert {task: score for task, score in scores.items() if score > 0.4 * CHANCE[task]} == {}


def test_a_dead_device_scores_no_better_than_chance(tmp_path):
    assert errors(tmp_path, NETWORK | {"input_scale": 0}, {task: task for task in CHANCE}) == pytest.approx(
        CHANCE, abs=0.04
    )


def test_the_readouts_agree_on_a_well_conditioned_network(tmp_path):
    readouts = ["ridge", "pseudo_inverse", "recursive_least_squares"]
    scores = errors(tmp_path, NETWORK, {name: {"type": "narma", "readout": name} for name in readouts})
    assert list(scores.values()) == pytest.approx([scores["ridge"]] * 3, rel=0.02)


def test_encoders_fit_four_inputs_into_one(tmp_path):
    assert "encoder" in refused(tmp_path, "iris", DELAY_LINE)
    scores = errors(
        tmp_path, DELAY_LINE, {name: {"type": "iris", "encoder": name} for name in ["serial", "projection"]}
    )
    direct = errors(tmp_path, NETWORK | {"activation": "identity"}, {"iris": "iris"}, name="direct")
    assert scores["serial"] == pytest.approx(direct["iris"], abs=0.05)  # both are linear in the four sizes
    assert scores["projection"] < 0.6


def test_a_tables_target_is_aligned_with_its_input(tmp_path):
    u = np.random.default_rng(1).choice([2.0, 3.0, 7.0], 900)
    write_table(tmp_path / "series.csv", {"u": u, "echo": np.roll(u, 3)})
    task = {"type": "table", "file": "series.csv", "inputs": "u", "targets": "echo"}
    scores = errors(tmp_path, DELAY_LINE, {"known": task | {"horizon": 2}, "future": task | {"horizon": 4}})
    assert scores["known"] < 1e-12
    assert scores["future"] == pytest.approx(1, abs=0.1)


def test_a_network_sorts_cases_that_no_line_divides(tmp_path):
    points = np.random.default_rng(1).uniform(-5, 5, (600, 2))
    lines = [f"{x:.4f};{'inner' if x * x + y * y < 15 else 'outer'};{y:.4f}\n" for x, y in points]
    (tmp_path / "rings.csv").write_text("x;ring;y\n" + "".join(lines).replace(".", ","))
    task = {"type": "table", "file": "rings.csv", "inputs": "*", "targets": "ring"}
    assert errors(tmp_path, NETWORK, {"rings": task | {"classes": True, "independent_rows": True}})["rings"] < 0.06


def table_text(rows=300, **changes):
    """Each change maps a row's number to a cell of that column, or to None to leave it."""
    columns = {"u": lambda row: row * 7 % 11, "y": lambda row: row % 5, "kind": lambda row: "ab"[row % 2]}

    def cell(name, row):
        changed = changes[name](row) if name in changes else None
        return str(columns[name](row) if changed is None else changed)

    return "u,y,kind\n" + "".join(",".join(cell(name, row) for name in columns) + "\n" for row in range(rows))


CLASSES = {"targets": "kind", "classes": True}
TABLE_MISTAKES = {
    "nowhere.csv": (table_text(), {"file": "nowhere.csv"}),
    "'kinds' matches no column. Did you mean 'kind'?": (table_text(), {"targets": "kinds"}),
    'add "classes": true': (table_text(), {"targets": "kind"}),
    "leave the column out of 'inputs'": (table_text(), {"inputs": "*"}),
    "every input is also a target": (table_text(), {"targets": "u"}),
    "classes come from one column": (table_text(), CLASSES | {"targets": ["y", "kind"]}),
    "line 9: column 'y' holds 'NaN'": (table_text(y={7: "NaN"}.get), {}),
    "line 9: column 'kind' holds an empty cell": (table_text(kind={7: ""}.get), CLASSES),
    "line 9: column 'kind' holds 'N/A'": (table_text(kind={7: "N/A"}.get), CLASSES),
    "column 'y' holds 1e+200": (table_text(y={150: 1e200}.get), {}),
    "target 'y' is constant on the 120 training rows": (table_text(y=lambda row: 0.1), {}),
    "target 'y' is constant on the 40 test rows": (table_text(y=lambda row: 0.1 if row >= 260 else None), {}),
    "every input is constant": (table_text(u=lambda row: 3), {}),
    "class 'c' is in none of the 120 training rows": (table_text(kind={299: "c"}.get), CLASSES),
    "all 120 training rows are of class 'a'": (table_text(kind=lambda row: "a"), CLASSES),
    "over 256 classes": (table_text(kind=lambda row: row), CLASSES),
    "'train' comes to 0 of the 0 rows": (table_text(60), {}),
    "'validation' comes to 4 of the 20 rows": (table_text(120), {}),
    "ask for 160 + 40 + 40 rows, but 200 are left": (table_text(), {"train": 0.8}),
    "'train' is 20.5": (table_text(), {"train": 20.5}),
    "/horizon: cannot be given": (table_text(), {"independent_rows": True, "horizon": 1}),
}


@pytest.mark.parametrize("message", TABLE_MISTAKES)
def test_a_table_without_a_meaningful_score_is_refused(tmp_path, message):
    text, parameters = TABLE_MISTAKES[message]
    (tmp_path / "table.csv").write_text(text)
    task = {"type": "table", "file": "table.csv", "inputs": "u", "targets": "y"} | parameters
    assert message in refused(tmp_path, task)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"type": "narma", "order": 7}, "one of 5, 10, 20, 30"),
        ({"type": "santa_fe", "train": 9000}, "11601 rows, but the data has 10093"),
        ({"type": "iris", "train": 75}, "165 rows, but the data has 150"),
        ({"type": "narma", "readout": {"type": "ridge", "min_ridge": 100}}, "'max_ridge' is below 'min_ridge'"),
    ],
)
def test_impossible_parameters_are_refused(tmp_path, task, message):
    assert message in refused(tmp_path, task)
