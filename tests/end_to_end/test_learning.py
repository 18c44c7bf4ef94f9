"""Predictors, their intervals and their transfer, recomputed from the export."""

import json
import shutil

import numpy as np
import pytest
from rig import Rig
from support import export, export_rows, query, refusal, run_study, squarc, summary, write_json

NARMA = {"type": "narma", "order": 5, "train": 300, "validation": 100, "test": 300}
PIPELINE = {
    "substrates": {"reference": {"type": "esn", "nodes": 20}, "twin": {"type": "esn", "nodes": 20}},
    "tasks": {"narma": NARMA},
    "exploration": {"search": "random", "evaluations": 400},
    "learning": {"predictor": {"type": "mlp", "hidden": 20}, "train_on": ["reference"]},
    "application": {},
}
BORROWER = {"substrates": {"twin": PIPELINE["substrates"]["twin"]}, "exploration": PIPELINE["exploration"]}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("trained"), PIPELINE)


def rerun(trained, tmp_path, *changes):
    shutil.copytree(trained, tmp_path / "study", dirs_exist_ok=True)
    return run_study(tmp_path, PIPELINE, *(word for change in changes for word in ("--set", change)))


def columns(folder, substrate, *names):
    rows = [row for row in export_rows(folder) if row["substrate"] == substrate]
    return [np.array([float(row[name]) for row in rows]) for name in names]


def mid_ranks(values):
    return (values[:, None] > values).sum(1) + (values[:, None] == values).sum(1) / 2


def accuracy(folder, substrate):
    predicted, actual = columns(folder, substrate, "narma.predicted", "narma.test")
    actual = np.minimum(actual, 0.8)
    return {
        "records": len(actual),
        "rmse": np.sqrt(np.mean((predicted - actual) ** 2)),
        "mae": np.mean(np.abs(predicted - actual)),
        "rmse_of_mean": np.std(actual),
        "mae_of_mean": np.mean(np.abs(actual - actual.mean())),
        "rank_correlation": np.corrcoef(mid_ranks(predicted), mid_ranks(actual))[0, 1],
    }


def part(whole, keys):
    return {key: whole[key] for key in keys}


@pytest.mark.parametrize("predictor", ['{"type": "mlp", "hidden": 20}', "bagged_trees"])
def test_it_beats_the_mean_on_unseen_runs_and_says_by_how_much(trained, tmp_path, predictor):
    folder = rerun(trained, tmp_path, f"/learning/predictor={predictor}")
    held_out, unseen = accuracy(folder, "reference"), accuracy(folder, "twin")
    assert unseen["rmse"] < 0.6 * unseen["rmse_of_mean"]
    assert held_out["rmse"] == pytest.approx(unseen["rmse"], rel=0.2)
    stated = summary(folder)
    assert part(stated["learning"]["held_out"]["narma"], held_out) == pytest.approx(held_out)
    assert [part(cell, unseen) for cell in stated["learning"]["transfer"]] == [
        pytest.approx(held_out),
        pytest.approx(unseen),
    ]
    assert stated["application"][1]["accuracy"]["delta_rmse"] == pytest.approx(unseen["rmse"] - held_out["rmse"])


@pytest.mark.parametrize("confidence", [0.6, 0.9])
def test_intervals_hold_their_share_of_unseen_runs(trained, tmp_path, confidence):
    folder = rerun(trained, tmp_path, f"/learning/confidence={confidence}")
    low, predicted, high, actual = columns(folder, "twin", "narma.low", "narma.predicted", "narma.high", "narma.test")
    actual = np.minimum(actual, 0.8)
    share = np.mean((low <= actual) & (actual <= high))
    assert np.all((low >= 0) & (low <= predicted) & (predicted <= high) & (high <= 0.8))
    assert share == pytest.approx(confidence, abs=0.05)
    assert summary(folder)["application"][1]["accuracy"]["interval_share"] == pytest.approx(share)


def test_a_run_is_predicted_without_its_own_scores(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "study")
    folder = tmp_path / "study"
    query(folder, "DELETE FROM documents WHERE name = 'learning'")
    query(folder, "UPDATE scores SET task_values = (SELECT task_values FROM scores LIMIT 1) WHERE run = 1")
    run_study(tmp_path, PIPELINE)
    (runs, before), (after,) = (
        columns(trained, "reference", "run", "narma.predicted"),
        columns(folder, "reference", "narma.predicted"),
    )
    assert np.array_equal(before[runs == 1], after[runs == 1]) and not np.allclose(before[runs == 0], after[runs == 0])


def test_the_shortlist_is_the_lowest_predictions_and_is_worth_testing(trained):
    run, evaluation, predicted, outside, actual = columns(
        trained, "twin", "run", "evaluation", "narma.predicted", "narma.outside", "narma.test"
    )
    best = np.lexsort((predicted, outside))[:10]
    listed = summary(trained)["application"][1]["shortlist"]
    assert [(entry["run"], entry["evaluation"]) for entry in listed] == list(
        zip(run[best], evaluation[best], strict=True)
    )
    assert np.median(actual[best]) < np.quantile(actual, 0.15)


def test_another_study_uses_the_predictor_without_any_scoring(trained, tmp_path):
    others = {"twin": PIPELINE["substrates"]["twin"], "long": {"type": "delay_taps", "last": 60}}
    folder = run_study(tmp_path, BORROWER | {"substrates": others, "learning": {"from": str(trained)}})
    names = ["narma.predicted", "narma.low", "narma.high", "narma.outside"]
    assert np.array_equal(columns(folder, "twin", *names), columns(trained, "twin", *names))
    assert query(folder, "SELECT count(*) FROM scores") == [(0,)] and summary(folder)["complete"]
    assert (
        columns(folder, "long", "narma.outside")[0] == 1 and columns(folder, "twin", "narma.outside")[0].mean() < 0.05
    )
    first = summary(folder)["application"][0]["shortlist"][0]
    picks = [["--best", "narma"], ["--record", first["run"], first["evaluation"]]]
    assert len({squarc("pick", folder, "--substrate", "twin", *how).stdout for how in picks}) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"definition": {"metrics": ["kernel_rank"]}}, "/definition/metrics"),
        ({"tasks": {"narma": NARMA | {"order": 10}}}, "/tasks/narma/order is 5 in the study, but 10"),
        ({"learning": {"from": "nowhere"}}, "holds no study"),
        ({"learning": {"from": "x", "train_on": ["twin"]}}, "cannot be given with"),
        ({"learning": {}}, "nothing to learn"),
        ({"learning": {}, "tasks": {"narma": NARMA}, "exploration": {"runs": 1}}, "/exploration/runs"),
        ({"learning": {"train_on": ["twin"]}, "tasks": {"narma": NARMA}, "evaluation": {"score": []}}, "not scored"),
        ({"application": {"predict": ["twim"]}}, "Did you mean 'twin'"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(trained, tmp_path, change, message):
    file = write_json(tmp_path / "p.json", BORROWER | {"learning": {"from": str(trained)}} | change)
    assert message in refusal("run", file, "--out", tmp_path / "study")
    assert not (tmp_path / "study").exists()


def test_a_study_grown_in_steps_equals_one_made_at_once(trained, tmp_path):
    run_study(tmp_path, PIPELINE, "--set", "/exploration/evaluations=100", "--set", "/exploration/runs=2")
    folder = run_study(tmp_path, PIPELINE, "--threads", 1)
    assert export(folder) == export(trained) and summary(folder) == summary(trained)
    run_study(tmp_path, {key: value for key, value in PIPELINE.items() if key not in ("learning", "application")})
    assert not any(row["narma.predicted"] for row in export_rows(folder)) and summary(folder)["learning"] is None


def test_the_matrix_has_each_reference_alone_and_all_together(trained, tmp_path):
    folder = rerun(trained, tmp_path, '/learning/train_on=["reference", "twin"]')
    cells = {
        (*cell["trained_on"], "on", cell["tested_on"]): cell["rmse"] for cell in summary(folder)["learning"]["transfer"]
    }
    assert len(cells) == 6
    assert cells["reference", "on", "twin"] == pytest.approx(accuracy(trained, "twin")["rmse"])
    assert cells["reference", "twin", "on", "twin"] == pytest.approx(accuracy(folder, "twin")["rmse"])


@pytest.mark.parametrize("predictor", ["mlp", {"type": "mlp", "joint": True}, "bagged_trees"], ids=json.dumps)
def test_errors_that_the_behaviour_determines_are_learned_exactly(tmp_path, predictor):
    """The rig's errors depend only on its live channels, which its kernel rank counts."""
    if predictor != "bagged_trees":
        predictor = {"type": "mlp", "joint": predictor != "mlp", "hidden": 10, "least_penalty": 1e-6, "epochs": 100}
    pipeline = Rig(tmp_path, gain=1, response="linear").pipeline(150, runs=2) | {
        "tasks": {"narma": NARMA, "laser": "santa_fe"},
        "learning": {"predictor": predictor, "clip": 2},
        "application": {},
    }
    folder = run_study(tmp_path, pipeline)
    for task in ("narma", "laser"):
        predicted, actual = columns(folder, "rig", f"{task}.predicted", f"{task}.test")
        assert np.ptp(actual) > 0.05 and predicted == pytest.approx(actual, abs=2e-3)
