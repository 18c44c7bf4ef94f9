"""The bench check against closed forms, and the isolation check against rigs whose faults are known."""

import numpy as np
import pytest
from support import ROOT, export_rows, refusal, run_study, squarc, write_json


def check(tmp_path, metric, substrate, evaluations=1):
    """Each value of the metric, over the configurations."""
    exploration = {"search": "random", "evaluations": evaluations, "runs": 1}
    pipeline = {"substrates": {"a": substrate}, "definition": {"metrics": [metric]}, "exploration": exploration}
    rows = export_rows(run_study(tmp_path, pipeline))
    return lambda name: np.array([float(row[name]) for row in rows])


def card(material, **parameters):
    return {"type": "electrode_model", "material": material, "size": 16} | parameters


def report_of_example(tmp_path, name):
    squarc("run", ROOT / f"docs/examples/{name}.json", "--out", tmp_path)
    return (tmp_path / "report.html").read_text()


def test_a_rectifier_has_the_harmonics_of_its_fourier_series(tmp_path):
    node = {"type": "esn", "nodes": 1, "activation": "relu", "weights": [[0]], "input_weights": [[2]], "bias": [0]}
    value = check(tmp_path, {"type": "bench_check", "period": 256, "least_amplitude": 0.03}, node | {"leak_rate": 1})
    overtones = 4 / (np.pi * (np.array([2, 4, 6]) ** 2 - 1))  # the eighth is 0.02, and the fundamental is 1
    assert value("harmonics") == [4] and value("sweep_span") == pytest.approx([2])
    assert value("distortion") == pytest.approx([np.sqrt(sum(overtones**2) / (1 + sum(overtones**2)))], rel=1e-3)


@pytest.mark.parametrize(("material", "most"), [("open", 0), ("resistor", 1)])
@pytest.mark.parametrize("noise", [0.001, 0.02])
def test_noise_and_rounding_make_no_harmonics(tmp_path, material, most, noise):
    assert check(tmp_path, "bench_check", card(material, noise=noise, leak_rate=1), 20)("harmonics").max() == most


def test_control_voltages_change_the_harmonics_of_nanotubes(tmp_path):
    report = report_of_example(tmp_path, "bench_check")
    assert "Response to a sweep" in report and "Harmonics under a sine" in report
    distortions = {"configured": [], "unconfigured": []}
    for row in export_rows(tmp_path):
        assert float(row["harmonics"]) >= 2
        distortions[row["substrate"]].append(float(row["distortion"]))
    assert np.ptp(distortions["configured"]) > 10 * np.ptp(distortions["unconfigured"])


@pytest.mark.parametrize("material", ["led", "resistor", "short"])
@pytest.mark.parametrize("noise", [0, 0.001, 0.02])
def test_the_leak_filter_does_not_pass_for_memory(tmp_path, material, noise):
    assert not check(tmp_path, "isolation_check", card(material, noise=noise), 30)("instrument_has_memory").any()


def test_the_leak_rate_is_found(tmp_path):
    value = check(tmp_path, "isolation_check", card("resistor"), 10)
    np.testing.assert_allclose(value("fitted_leak_rate"), value("gene.leak_rate"), atol=0.01)


@pytest.mark.parametrize("material", ["led", "resistor"])
@pytest.mark.parametrize("ghosting", [0.02, 0.3])
def test_ghosting_is_caught(tmp_path, material, ghosting):
    assert check(tmp_path, "isolation_check", card(material, ghosting=ghosting), 40)("instrument_has_memory").any()


def test_a_delay_line_leaves_its_whole_input_as_a_trace(tmp_path):
    value = check(tmp_path, "isolation_check", {"type": "delay_taps", "first": 3, "last": 3})
    assert value("memory_trace") == pytest.approx([np.sqrt(0.5)], rel=0.05)  # the RMS of the five levels


def test_the_report_gives_the_verdicts(tmp_path):
    report = report_of_example(tmp_path, "isolation_check")
    assert "Isolated: no memory was found" in report and "NOT isolated: the instrument has memory" in report


def test_a_substrate_that_takes_only_bits_is_refused(tmp_path):
    pipeline = {
        "substrates": {"a": {"type": "spin_ice", "input": "binary"}},
        "definition": {"metrics": ["bench_check"]},
    }
    assert "any input in [-1, 1]" in refusal("validate", write_json(tmp_path / "bits.json", pipeline))
