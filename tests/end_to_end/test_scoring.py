"""Scores in a study: who gets them, how they resume, and what `pick` hands back."""

import csv
import io
import json
import shutil
import signal

import numpy as np
import pytest
from rig import Rig, interrupt, running
from support import (
    export,
    export_rows,
    query,
    refusal,
    run_study,
    simulate,
    squarc,
    summary,
    wait_until,
    write_json,
    write_table,
)

NARMA = {"type": "narma", "order": 5, "train": 200, "validation": 100, "test": 100}
NETWORKS = {"quiet": {"type": "esn", "nodes": 12}, "noisy": {"type": "esn", "nodes": 6, "state_noise": 0.01}}
UNSCORED = {"substrates": NETWORKS, "exploration": {"evaluations": 30, "runs": 2}}
SCORED = UNSCORED | {"tasks": {"narma": NARMA, "iris": "iris"}}


def own_table(tmp_path, **parameters):
    """A series in units of its own, whose training rows hold both extremes."""
    random = np.random.default_rng(1)
    heat, load = random.uniform(20, 80, 500), random.uniform(-3, 9, 500)
    heat[30:32], load[30:32] = (20, 80), (-3, 9)
    columns = {"heat": heat, "load": load, "strain": 0.1 * heat * np.roll(load, 1) + 7}
    write_table(tmp_path / "data.csv", columns)
    splits = {"washout": 20, "train": 280, "validation": 100, "test": 100}
    task = {"type": "table", "file": "data.csv", "inputs": ["heat", "load"], "targets": ["strain"]}
    return columns, task | splits | parameters


def pick(folder, *arguments, substrate="quiet"):
    return json.loads(squarc("pick", folder, "--substrate", substrate, *arguments).stdout)


def test_scores_do_not_depend_on_threads_or_on_when_a_task_was_added(tmp_path):
    at_once = run_study(tmp_path, SCORED, "--threads", 1, name="at_once")
    run_study(tmp_path, UNSCORED, "--set", "/exploration/evaluations=20")
    run_study(tmp_path, UNSCORED | {"tasks": {"iris": "iris"}, "evaluation": {"score": ["noisy"]}})
    in_steps = run_study(tmp_path, SCORED, "--threads", 3)
    assert export(in_steps) == export(at_once) and summary(in_steps) == summary(at_once)
    assert all(row["narma.test"] and row["iris.validation"] for row in export_rows(at_once))


def test_only_the_chosen_substrates_are_scored(tmp_path):
    folder = run_study(tmp_path, SCORED | {"evaluation": {"score": ["noisy"]}})
    assert {row["substrate"] for row in export_rows(folder) if row["narma.test"]} == {"noisy"}
    assert summary(folder)["complete"]


def test_an_objective_is_scored_as_any_task_is(tmp_path):
    plain = SCORED | {"exploration": {"search": "random", "evaluations": 10, "runs": 1}}
    with_objective = run_study(tmp_path, plain, "--set", "/exploration/objective=iris", name="objective")
    assert export(with_objective) == export(run_study(tmp_path, plain))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=lambda ending: ending.name)
@pytest.mark.parametrize("hardware", [False, True])
def test_scoring_resumes_and_repeats_nothing(tmp_path, ending, hardware):
    rig = Rig(tmp_path, hardware)
    pipeline = rig.pipeline(20) | {"tasks": {"narma": NARMA}}
    expected = export(run_study(tmp_path, pipeline, name="uninterrupted"))
    folder = run_study(tmp_path, rig.pipeline(20))
    rig.forget()
    rig.order(12, "pause")
    with running("run", write_json(tmp_path / "study.json", pipeline), "--out", folder, "--threads", 1) as process:
        rig.wait_for(12)
        wait_until(lambda: query(folder, "SELECT count(*) FROM scores") == [(12,)])
        if ending == signal.SIGINT:
            interrupt(process, ending)
            rig.cancel(12)
            assert process.wait() == 130
    (rig.folder / "at_12").unlink(missing_ok=True)
    squarc("report", folder)
    assert not summary(folder)["complete"]
    rig.forget()
    run_study(tmp_path, pipeline, "--threads", 1)
    winner = summary(folder)["tasks"][0]["substrates"][0]["best"]["evaluation"]
    first = 13 if ending == signal.SIGINT else 12
    assert rig.calls() == ["open", *range(first, 20), "close", "open", winner, "close"]
    assert export(folder) == expected


def test_a_failed_score_is_no_number_and_is_not_tried_again(tmp_path):
    rig = Rig(tmp_path)
    rig.order(1, "fail")
    run_study(tmp_path, rig.pipeline(5))
    rig.order(3, "nan")
    pipeline = rig.pipeline(5) | {"tasks": {"narma": NARMA}}
    folder = run_study(tmp_path, pipeline)
    assert [bool(row["narma.test"]) for row in export_rows(folder)] == [True, False, True, False, True]
    assert summary(folder)["tasks"][0]["substrates"][0]["failures"] == [
        {"reason": "the states are not finite", "count": 1}
    ]
    rig.forget()
    run_study(tmp_path, pipeline)
    assert rig.calls() == []


@pytest.mark.parametrize(
    ("parameters", "task", "message"),
    [
        ({}, "iris", "the task gives 4 inputs, but the substrate takes at most 1"),
        ({"levels": [-1, 1]}, "narma", "takes only the inputs -1, 1"),
        ({"levels": [0, 1]}, "parity", "takes only the inputs 0, 1"),
    ],
)
def test_a_task_that_a_substrate_cannot_serve_is_refused_before_anything_runs(tmp_path, parameters, task, message):
    rig = Rig(tmp_path, **parameters)
    file = write_json(tmp_path / "p.json", rig.pipeline(5) | {"tasks": {"job": task}})
    text = refusal("run", file, "--out", tmp_path / "study")
    assert message in text and "/tasks/job" in text and "'rig'" in text and "encoder" in text
    assert rig.calls() == [] and not (tmp_path / "study").exists()


def test_a_scored_task_may_not_change_or_go(tmp_path):
    folder = run_study(tmp_path, SCORED)
    before = export(folder)
    for change, place in [("/tasks/narma/order=10", "/tasks/narma/order"), ("/tasks={}", "/tasks/iris")]:
        assert place in refusal("run", tmp_path / "study.json", "--out", folder, "--set", change)
    assert export(folder) == before


def test_a_table_may_move_but_not_change_and_its_folder_is_not_published(tmp_path):
    columns, task = own_table(tmp_path)
    folder = run_study(tmp_path, UNSCORED | {"tasks": {"own": task}})
    assert str(tmp_path) not in (folder / "report.html").read_text() + (folder / "summary.json").read_text()
    shutil.move(tmp_path / "data.csv", tmp_path / "moved.csv")
    run_study(tmp_path, UNSCORED | {"tasks": {"own": task | {"file": "moved.csv"}}})
    write_table(tmp_path / "moved.csv", columns | {"strain": -columns["strain"]})
    assert "/tasks/own/file is" in refusal("run", tmp_path / "study.json", "--out", folder)


def test_the_baseline_is_a_linear_filter_on_the_last_inputs(tmp_path):
    columns, task = own_table(tmp_path, readout="pseudo_inverse")
    folder = run_study(tmp_path, UNSCORED | {"tasks": {"own": task}})
    taps = [np.roll(columns[name], delay) for name in ("heat", "load") for delay in range(20)]
    design, target = np.column_stack([np.ones(500), *taps]), columns["strain"]
    weights = np.linalg.lstsq(design[20:300], target[20:300], rcond=None)[0]
    expected = np.mean((design[400:] @ weights - target[400:]) ** 2) / np.var(target[400:])
    assert summary(folder)["tasks"][0]["baseline"]["test"] == pytest.approx(expected, rel=1e-8)


def test_test_rows_change_no_choice_of_the_search_and_no_weight(tmp_path):
    columns, task = own_table(tmp_path)
    pipeline = {
        "substrates": {"quiet": NETWORKS["quiet"]},
        "tasks": {"own": task},
        "exploration": {"objective": "own", "evaluations": 150, "runs": 1},
    }
    results = []
    for name in ("first", "second"):
        folder = run_study(tmp_path, pipeline, name=name)
        rows = export_rows(folder)
        winner = pick(folder, "--best", "own", "--readout", tmp_path / "readout.json")
        results.append(([row.pop("own.test") for row in rows], rows, winner, (tmp_path / "readout.json").read_text()))
        for column in columns.values():
            column[400:] = column[400:][::-1] * 1.5
        write_table(tmp_path / "data.csv", columns)
    assert results[0][0] != results[1][0] and results[0][1:] == results[1][1:]


@pytest.mark.parametrize("options", [{}, {"readout_sees_input": True}, {"encoder": "serial"}], ids=str)
def test_the_winner_and_its_readout_give_its_test_error_on_the_same_input(tmp_path, options):
    columns, task = own_table(tmp_path, **options)
    folder = run_study(tmp_path, UNSCORED | {"tasks": {"own": task}})
    best = min(
        (row for row in export_rows(folder) if row["substrate"] == "quiet"),
        key=lambda row: float(row["own.validation"]),
    )
    winner = write_json(tmp_path / "winner.json", pick(folder, "--best", "own", "--readout", tmp_path / "readout.json"))
    reordered = write_table(tmp_path / "new.csv", {name: columns[name] for name in ("load", "strain", "heat")})
    header, *lines = squarc(
        "simulate", winner, "--input", reordered, "--readout", tmp_path / "readout.json"
    ).stdout.split()
    target = columns["strain"][400:]
    error = np.mean((np.array(lines, dtype=float)[400:] - target) ** 2) / np.var(target)
    assert header == "strain" and error == pytest.approx(float(best["own.test"]), rel=1e-6)


def test_a_saved_classifier_names_the_class(tmp_path):
    folder = run_study(tmp_path, SCORED)
    winner = write_json(
        tmp_path / "winner.json", pick(folder, "--best", "iris", "--readout", tmp_path / "readout.json")
    )
    means = np.array([[5.0, 3.4, 1.5, 0.2], [6.6, 3.0, 5.6, 2.0], [5.9, 2.8, 4.3, 1.3]])
    low, high = np.array([4, 2, 1, 0]), np.array([8, 4.5, 7, 2.5])
    table = write_table(tmp_path / "new.csv", dict(zip("abcd", (2 * (means - low) / (high - low) - 1).T, strict=True)))
    text = squarc("simulate", winner, "--input", table, "--readout", tmp_path / "readout.json").stdout
    assert [row["class"] for row in csv.DictReader(io.StringIO(text))] == ["setosa", "virginica", "versicolor"]


def test_a_picked_record_reloads_to_the_same_behaviour_and_can_learn_another_task(tmp_path):
    folder = run_study(tmp_path, SCORED)
    row = export_rows(folder)[47]
    write_json(tmp_path / "picked.json", pick(folder, "--record", row["run"], row["evaluation"]))
    again = {"substrates": {"picked": {"file": "picked.json"}}, "tasks": SCORED["tasks"] | {"laser": "santa_fe"}}
    [reloaded] = export_rows(run_study(tmp_path, again, name="again"))
    for column in ("kernel_rank", "generalisation_rank", "memory_capacity", "narma.test", "iris.test"):
        assert reloaded[column] == row[column]
    assert 0 < float(reloaded["laser.test"]) < 1


def test_pick_writes_every_type_of_gene(tmp_path):
    rig = Rig(tmp_path)
    folder = run_study(tmp_path, rig.pipeline(4))
    for row in export_rows(folder):
        picked = pick(folder, "--record", 0, row["evaluation"], substrate="rig")
        assert (picked["live"], picked["gain"], picked["response"]) == (
            int(row["gene.live"]),
            float(row["gene.gain"]),
            row["gene.response"],
        )


def test_near_measures_in_voxels(tmp_path):
    sizes = {"kernel_rank": 10, "generalisation_rank": 1, "memory_capacity": 0.5}
    folder = run_study(tmp_path, UNSCORED | {"evaluation": {"voxel_size": sizes}})
    rows = [row for row in export_rows(folder) if row["substrate"] == "quiet"]
    for rank, memory in [(9, 1), (2, 5), (5, 2.5)]:
        distances = [
            np.hypot((float(r["kernel_rank"]) - rank) / 10, (float(r["memory_capacity"]) - memory) / 0.5) for r in rows
        ]
        picked = pick(folder, "--near", f"kernel_rank={rank}", f"memory_capacity={memory}")
        assert picked["leak_rate"] == float(rows[np.argmin(distances)]["gene.leak_rate"])
    assert (
        simulate(tmp_path, picked, [0.5, -0.5], "--seed", 1).tolist()
        == simulate(tmp_path, picked, [0.5, -0.5], "--seed", 2).tolist()
    )


def test_mistakes_with_pick_and_readouts(tmp_path):
    folder = run_study(tmp_path, SCORED | {"evaluation": {"score": ["quiet"]}})
    notes = tmp_path / "notes.txt"
    notes.write_text("precious")
    for arguments, message in [
        (["quite", "--best", "narma"], "Did you mean 'quiet'"),
        (["quiet", "--best", "narma5"], "Did you mean 'narma'"),
        (["noisy", "--best", "narma"], "/evaluation/score"),
        (["quiet", "--near", "memory=3"], "Did you mean 'memory_capacity'"),
        (["quiet", "--near", "memory_capacity=3,5"], "AXIS=VALUE"),
        (["quiet", "--record", 2, 0], "no such record"),
        (["quiet"], "--best"),
        (["quiet", "--best", "narma", "--readout", notes], "is not a readout"),
    ]:
        assert message in refusal("pick", folder, "--substrate", *arguments)
    assert notes.read_text() == "precious"

    readout = tmp_path / "readout.json"
    winner = pick(folder, "--best", "narma", "--readout", readout)
    one, two = (write_table(tmp_path / f"{len(names)}.csv", dict.fromkeys(names, (0.1, 0.2))) for names in ("u", "uv"))
    for substrate, table, message in [
        (NETWORKS["quiet"], one, "free"),
        ("delay_taps", one, "12 channels, but the substrate gives 10"),
        (winner, two, "has 2 columns"),
    ]:
        assert message in refusal(
            "simulate", write_json(tmp_path / "s.json", substrate), "--input", table, "--readout", readout
        )
