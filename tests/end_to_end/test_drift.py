"""A reference configuration is measured again through a run."""

import pytest
from rig import Rig
from support import export, query, run_study, squarc, summary, write_json

SEARCH = {"type": "random", "batch": 4}


def ageing(tmp_path, hardware=True):
    """It loses one of its six channels every ten evaluations."""
    rig = Rig(tmp_path, hardware, ageing=10, live=6, response="linear")
    pipeline = rig.pipeline(30, SEARCH, runs=2)
    pipeline["exploration"]["drift_every"] = 10
    return rig, pipeline


def test_the_summary_and_the_report_show_the_change(tmp_path, page):
    folder = run_study(tmp_path, ageing(tmp_path)[1])
    [entry] = summary(folder)["ranking"]
    assert entry["evaluations"] == 60 and entry["drift"]["checks"] == 4
    assert entry["drift"]["largest_change"]["kernel_rank"] == -2
    assert entry["drift"]["largest_change"]["memory_capacity"] == pytest.approx(-2, abs=0.1)
    assert "The largest drift of rig in 4 checks: kernel_rank -2" in squarc("report", folder).stdout
    page.open(folder)
    assert [(point["x"], point["y"]) for point in page.lines("#drift")["rig"]] == [(0, 0), (12, -1), (20, -2)]


def test_checks_change_no_record_and_spare_a_deterministic_simulation(tmp_path):
    pipeline = ageing(tmp_path, hardware=False)[1]
    pipeline["substrates"]["noisy"] = {"type": "esn", "nodes": 5, "measurement_noise": 0.01}
    checked, unchecked = (
        run_study(tmp_path, pipeline, "--set", f"/exploration/drift_every={period}", name=str(period))
        for period in (10, 0)
    )
    assert export(checked) == export(unchecked)
    assert query(checked, "SELECT DISTINCT substrate FROM repeats") == [("noisy",)]
    assert query(unchecked, "SELECT * FROM repeats") == []


@pytest.mark.parametrize(("fault", "check_is_stored"), [(11, False), (12, False), (12, True), (13, True)])
def test_a_resumed_run_makes_each_check_once(tmp_path, fault, check_is_stored):
    rig, pipeline = ageing(tmp_path)
    pipeline["exploration"]["runs"] = 1
    whole = run_study(tmp_path, pipeline, name="whole")
    rig.order(13 if check_is_stored else fault, "fault")
    squarc("run", write_json(tmp_path / "study.json", pipeline), "--out", tmp_path / "study", status=1)
    rig.cancel(13 if check_is_stored else fault)
    query(tmp_path / "study", f"DELETE FROM evaluations WHERE evaluation >= {fault}")
    rig.forget()
    folder = run_study(tmp_path, pipeline)
    assert rig.calls()[1:-1] == sorted([*range(fault, 30), 20, *([] if check_is_stored else [12])])
    assert summary(folder) == summary(whole)
