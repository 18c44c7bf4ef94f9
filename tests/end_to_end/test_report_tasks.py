"""Tasks and predictions in the report of a real study, against its export."""

import json
import math
import shlex
from itertools import pairwise

import numpy as np
import pytest
from report_page import altered, channels, numbers
from support import measured, run_study, squarc, summary, write_table

NEW = "Ann's <b>new</b> one"
SCORED = ["small", "large", "middle"]
RUNS, EVALUATIONS, CLIP = 3, 40, 0.6
PIPELINE = {
    "substrates": {
        "small": {"type": "esn", "nodes": 8},
        "large": {"type": "esn", "nodes": 16},
        "middle": {"type": "esn", "nodes": 12},
        NEW: {"type": "esn", "nodes": 30},
    },
    "tasks": {"iris": {"type": "iris", "encoder": "serial"}, "narma": {"type": "narma", "order": 5}},
    "exploration": {"evaluations": EVALUATIONS, "runs": RUNS, "search": "random"},
    "evaluation": {"score": SCORED},
    "learning": {"predictor": "bagged_trees", "train_on": ["small", "large"], "clip": CLIP},
    "application": {"predict": ["large", "middle", NEW], "shortlist": RUNS * EVALUATIONS},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("tasks"), PIPELINE)


@pytest.fixture(scope="module")
def records(study):
    return measured(study)


def column(records, name, *substrates):
    return {key: float(row[name]) for key, row in records.items() if row[name] and key[0] in (substrates or key)}


def shown(expected):
    return pytest.approx(expected, rel=6e-3, abs=1e-9)


def winner(errors, run=None):
    return min((key for key in errors if run in (None, key[1])), key=errors.get)


def rms(values):
    return math.sqrt(np.mean(np.square(values)))


@pytest.mark.parametrize(("task", "extras"), [("iris", ["accuracy", "threshold_accuracy"]), ("narma", [])])
def test_winners_are_chosen_by_validation_error(page, study, records, task, extras):
    page.open(study)
    page.choose("#task", task)
    head, *rows, baseline = page.table("#winners")
    assert [title.split("\n")[-1] for title in head[3:-3]] == extras
    assert sorted(row[0].split("\n")[0] for row in rows) == sorted(SCORED)
    for label, *cells in rows:
        name, record = label.split("\n")
        errors = column(records, f"{task}.validation", name)
        best = winner(errors)
        assert numbers(record) == list(best[1:])
        own = [float(records[best][f"{task}.{value}"]) for value in ["validation", "test", *extras]]
        runs = [records[winner(errors, run)] for run in range(RUNS)]
        medians = [np.median([float(row[f"{task}.{split}"]) for row in runs]) for split in ["validation", "test"]]
        assert numbers(" ".join(cells)) == shown([*own, *medians, len(errors)])
    assert [float(row[1]) for row in rows] == sorted(float(row[1]) for row in rows)
    expected = next(entry["baseline"] for entry in summary(study)["tasks"] if entry["name"] == task)
    assert numbers(" ".join(baseline)) == shown(
        [expected["validation"], expected["test"], *expected["extras"].values()]
    )


def test_the_optimisation_curve_is_the_running_minimum(page, study, records):
    page.open(study)
    page.choose("#task", "narma")
    errors = column(records, "narma.validation", "large")
    runs = [[errors.get(("large", run, i), math.inf) for i in range(EVALUATIONS)] for run in range(RUNS)]
    best = np.minimum.accumulate(runs, axis=1)
    points = page.lines("#optimisation")["large"]
    assert points[-1]["x"] == EVALUATIONS
    for done in range(1, EVALUATIONS + 1):
        point = [point for point in points if point["x"] <= done][-1]
        expected = np.minimum(np.sort(best[:, done - 1]), 1)
        assert [point["low"], point["y"], point["high"]] == pytest.approx(list(expected))
    kind, level = page.on_chart("#optimisation", "return [chart.scales.y.type, chart.config.plugins[0].to.y]")
    assert (kind, level) == ("logarithmic", summary(study)["tasks"][1]["baseline"]["validation"])
    assert page.one("#unguided").is_displayed()

    page.click(page.one("#switches label"))
    assert set(page.lines("#optimisation")) == {"large", "middle"}
    page.choose("#task", "iris")
    assert set(page.lines("#optimisation")) == {"large", "middle"}


def test_genes_against_error_equal_the_export(page, study, records):
    page.open(study)
    page.choose("#closer select", "middle")
    page.choose("#task", "narma")  # The choice of substrate stays.
    errors = column(records, "narma.test", "middle")
    plots = page.plots("#gene-errors")
    assert {"leak_rate", "weight_scale"} < {plot["x"] for plot in plots}
    for plot in plots:
        assert {tuple(mark["key"]) for mark in plot["marks"]} == set(errors)
        for mark in plot["marks"]:
            key = tuple(mark["key"])
            assert [mark["x"], mark["y"]] == shown([float(records[key][f"gene.{plot['x']}"]), min(errors[key], 1)])
    assert numbers(page.one("#winner p").text) == list(winner(column(records, "narma.validation", "middle"))[1:])
    assert page.texts("#winner .key span") == ["target", "output"]


def test_log_and_categorical_genes_get_their_own_axes(page, study, tmp_path):
    def retype(data):
        for substrate in data["substrates"]:
            genes, points = substrate["genes"], substrate["points"]
            genes[0].update(type="log", min=1e-4, max=1)
            genes[1].update(type="categorical", choices=["tanh", "relu"])
            points["genes"][:2] = [[10.0 ** -(i % 5) for i in points["evaluation"]], [i % 2 for i in points["run"]]]

    page.open(altered(study, tmp_path, retype))
    labels = "return chart.scales.x.ticks.map(({ label }) => label)"
    assert numbers(" ".join(page.on_chart("#gene-errors", labels))) == [1e-4, 1e-3, 0.01, 0.1, 1]
    assert page.on_chart("#gene-errors", labels, chart=1) == ["tanh", "relu"]
    by_size, by_choice = (plot["marks"] for plot in page.plots("#gene-errors")[:2])
    assert np.diff(np.diff(sorted({mark["left"] for mark in by_size}))) == pytest.approx([0] * 3, abs=1e-6)
    assert all(round(mark["x"]) == mark["key"][1] % 2 for mark in by_choice)

    menu = "#gene-errors select"
    page.choose(menu, page.all(f"{menu} option")[1].text)
    assert page.on_chart("#gene-errors", labels) == ["tanh", "relu"]


def test_changing_the_task_leaves_no_charts_behind(page, study):
    page.open(study)
    for task in ["narma", "iris"]:
        page.choose("#task", task)
        page.choose("#predicted-task", task)
    assert page.browser.execute_script("return Object.keys(Chart.instances).length") == len(page.all(".plot canvas"))


@pytest.mark.parametrize(("task", "kind"), [("narma", "test"), ("iris", "test"), ("narma", "predicted")])
def test_colours_follow_the_error(page, study, records, task, kind):
    page.open(study)
    page.choose("#colour-by", f"{task}: {kind} error")
    errors = column(records, f"{task}.{kind}")
    colours = {tuple(mark["key"]): mark["colour"] for mark in page.plots()[0]["marks"]}
    assert {key for key, colour in colours.items() if colour.startswith("rgb")} == set(errors) < set(colours)
    # Green rises all along the scale, from 1 to 231.
    greens = [channels(colours[key])[1] for key in sorted(errors, key=errors.get)]
    assert all(low <= high for low, high in pairwise(greens))
    assert greens[-1] - greens[0] > 50


def test_zeros_and_outliers_stay_on_the_ends_of_the_scale(page, study, tmp_path):
    def spread(data):
        for substrate in data["substrates"]:
            points = substrate["points"]
            points["errors"][0] = [[0, 0.002, 0.01, 0.1, 1e30][i % 5] for i in points["evaluation"]]
            points["predicted"][0] = [None] * len(points["run"])

    page.open(altered(study, tmp_path, spread))
    page.click(page.one("#colour-by-task"))
    assert page.one("#colour-key .scale").text.split() == ["0", "≥", "1"]
    greens = {mark["key"][2] % 5: channels(mark["colour"])[1] for mark in page.plots()[0]["marks"]}
    assert [greens[0], greens[4]] == [1, 231]
    assert greens[0] + 10 < greens[1] < greens[2] - 40 < greens[3] - 80
    heights = {mark["key"][2] % 5: mark["y"] for mark in page.plots("#gene-errors")[0]["marks"]}
    assert [heights[i] for i in range(5)] == shown([0.001, 0.002, 0.01, 0.1, 1])
    labels = page.on_chart("#gene-errors", "return chart.scales.y.ticks.map(({ label }) => label)")
    assert labels == ["0", "0.01", "0.1", "≥ 1"]


def test_predicted_against_actual_equals_the_export(page, study, records):
    page.open(study)
    page.choose("#predicted-task", "narma")
    actual, predicted = column(records, "narma.test"), column(records, "narma.predicted")
    (plot,) = page.plots("#agreement")
    places = {tuple(mark["key"]): [mark["x"], mark["y"]] for mark in plot["marks"]}
    assert set(places) == set(actual) & set(predicted)
    assert any(actual[key] > CLIP for key in places)
    for key, place in places.items():
        assert place == shown([min(actual[key], CLIP), predicted[key]])

    mark = min(plot["marks"], key=lambda mark: mark["x"])
    page.point_at(0, mark["left"], mark["top"], "#agreement")
    key = (page.one("#candidate strong").text, *numbers(page.one("#candidate small").text))
    card = dict(zip(page.texts("#candidate dt"), page.texts("#candidate dd"), strict=True))
    assert numbers(f"{card['narma test']} {card['narma predicted']}") == shown([actual[key], predicted[key]])


def test_accuracy_and_transfer_equal_the_export(page, study, records):
    page.open(study)
    page.choose("#predicted-task", "narma")
    actual = np.minimum(list(column(records, "narma.test", "middle").values()), CLIP)
    rmse = rms(actual - list(column(records, "narma.predicted", "middle").values()))
    learning = summary(study)["learning"]
    held_out = learning["held_out"]["narma"]
    rows = {row[0].split("\n")[0]: numbers(" ".join(row[1:])) for row in page.table("#accuracy")[1:]}
    assert list(rows) == ["Held-out runs", "large", "middle"]
    keys = ["records", "rmse", "rmse_of_mean", "rank_correlation"]
    assert rows["Held-out runs"] == shown([*map(held_out.get, keys), round(100 * held_out["interval_share"])])
    assert rows["middle"][:3] + rows["middle"][-1:] == shown([len(actual), rmse, actual.std(), rmse - held_out["rmse"]])

    head, *rows = page.table("#transfer")
    matrix = {(row[0], tested): numbers(cell) for row in rows for tested, cell in zip(head[1:], row[1:], strict=True)}
    assert matrix["small and large", "middle"] == shown([rmse, round(100 * rmse / actual.std())])
    cells = [cell for cell in learning["transfer"] if cell["task"] == "narma"]
    expected = {(" and ".join(cell["trained_on"]), cell["tested_on"]): cell["rmse"] for cell in cells}
    assert {key: values[0] for key, values in matrix.items()} == shown(expected)
    shades = sorted(
        (numbers(cell.text)[1], channels(cell.value_of_css_property("background-color"))[1])
        for cell in page.all("#transfer td")
    )
    assert [green for _, green in shades] == sorted(green for _, green in shades)
    assert shades[0][1] < shades[-1][1]


def test_the_shortlist_starts_with_the_unscored_substrate_and_its_command_works(page, study, records):
    page.open(study, width=360)
    page.choose("#predicted-task", "narma")
    assert page.one("html").get_property("scrollWidth") <= 360
    predicted = column(records, "narma.predicted", NEW)
    entry = next(one for one in summary(study)["application"] if (one["substrate"], one["task"]) == (NEW, "narma"))
    rows = page.table("#shortlist")[1:]
    for (label, *cells), listed in zip(rows, entry["shortlist"], strict=True):
        assert numbers(" ".join(cells)) == shown([predicted[NEW, *numbers(label)], listed["low"], listed["high"]])
        assert ("outside" in label) == listed["outside"]
    assert {listed["outside"] for listed in entry["shortlist"]} == {False, True}
    assert numbers(page.one("#outside").text) == [entry["outside"], len(predicted)]

    words = shlex.split(page.one("#shortlist code").text)
    picked = json.loads(squarc(*(study if word == "DIR" else word for word in words[1:])).stdout)
    assert picked["leak_rate"] == pytest.approx(float(records[NEW, *numbers(rows[0][0])]["gene.leak_rate"]))

    page.choose("#shortlist select", "middle")
    for label, *_, actual in page.table("#shortlist")[1:]:
        assert numbers(actual) == shown([min(float(records["middle", *numbers(label)]["narma.test"]), CLIP)])
    assert page.all("main b:not(figcaption b)") == []


def test_a_borrowed_predictor_needs_no_scores(page, study, tmp_path):
    pipeline = {
        "substrates": {"other": {"type": "esn", "nodes": 10}},
        "exploration": {"evaluations": 20, "runs": 1},
        "learning": {"from": str(study)},
    }
    page.open(run_study(tmp_path, pipeline))
    assert "another study" in page.one("#predictor").text
    assert page.texts("#tasks, #agreement, #delta, #unfinished") == [""] * 4
    assert len(page.table("#shortlist")) > 1


def test_the_objective_is_named_and_shown_first_with_its_notes_as_text(page, tmp_path):
    signal = np.sin(np.arange(600.0))
    file = write_table(tmp_path / "rows.csv", {"u": signal, "<i>flat</i>": 0 * signal, "y": signal**2})
    name = "<img src=x>"
    own = {"type": "table", "file": str(file), "inputs": ["u", "<i>flat</i>"], "targets": "y", "encoder": "serial"}
    pipeline = {
        "substrates": {"a": {"type": "esn", "nodes": 8}},
        "tasks": {"first": {"type": "iris", "encoder": "serial"}, name: own},
        "exploration": {"evaluations": 10, "runs": 1, "search": "random", "objective": name},
    }
    page.open(run_study(tmp_path, pipeline))
    assert dict(zip(page.texts("#facts dt"), page.texts("#facts dd"), strict=True))["Objective"] == name
    assert page.one("#task").get_property("value") == name
    assert "'<i>flat</i>' is constant" in page.one("#task-notes").text
    assert page.texts("#unguided, #predictions") == ["", ""]
    assert page.all("img, i") == []


def test_a_task_on_which_everything_failed(page, study, tmp_path):
    def fail(data):
        for entry in data["summary"]["tasks"][0]["substrates"]:
            entry.update(best=None, median=None, runs=[], failures=[{"reason": "<not finite>", "count": 120}])
        for substrate in data["substrates"]:
            substrate["tasks"][0] = {"leaders": [], "figures": []}
            substrate["points"]["errors"][0] = [None] * substrate["measured"]

    page.open(altered(study, tmp_path, fail))
    first = page.table("#winners")[1]
    assert "<not finite>" in first[0]
    assert (numbers(" ".join(first[1:-1])), first[-1]) == ([], "120\n120 failed")
    assert page.texts("#optimisation, #closer, #colour-by-task") == [""] * 3
    page.choose("#task", "narma")
    assert set(page.lines("#optimisation")) == set(SCORED)


@pytest.mark.parametrize(
    ("missing", "words"),
    [("scores", "only 700 of 720 task scores"), ("learning", "no predictor"), ("application", "predictions have not")],
)
def test_the_notice_names_the_unfinished_level(page, study, tmp_path, missing, words):
    def interrupt(data):
        data["summary"].update(complete=False, application=[])
        if missing != "application":
            data["summary"]["learning"] = None
        if missing == "scores":
            data["summary"]["tasks"][1]["substrates"][0]["scored"] -= 20

    page.open(altered(study, tmp_path, interrupt))
    assert words in page.one("#unfinished").text
    assert "may change" not in page.one("#unfinished").text
