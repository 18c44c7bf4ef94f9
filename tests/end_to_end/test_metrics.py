"""The metrics of live substrates: known answers, their probes, and protocol.py on those same probes."""

import numpy as np
import protocol
import pytest
from rig import Rig
from support import export_rows, run_study

AXES = ["kernel_rank", "generalisation_rank", "memory_capacity"]


def behaviours(tmp_path, substrate, evaluations=1, metrics=AXES, name="study"):
    pipeline = {
        "substrates": {"only": substrate},
        "definition": {"metrics": metrics},
        "exploration": {"evaluations": evaluations, "runs": 1},
    }
    return [tuple(float(row[axis]) for axis in AXES) for row in export_rows(run_study(tmp_path, pipeline, name=name))]


def probes(tmp_path, metrics=AXES, evaluations=1, **parameters):
    rig = Rig(tmp_path, **parameters)
    rig.log_probes()
    run_study(tmp_path, rig.pipeline(evaluations) | {"definition": {"metrics": metrics}}, "--threads", 1, name="probed")
    return rig.probes()


def linear(weights, input_weights, **options):
    arrays = {"weights": weights.tolist(), "input_weights": input_weights[:, None].tolist(), "bias": 0}
    return {"type": "esn", "nodes": len(weights), "activation": "identity", "leak_rate": 1, **arrays, **options}


def test_the_reference_has_its_known_answers():
    protocol.check()


def test_ten_taps_have_rank_ten_and_memory_ten(tmp_path):
    [(kernel, _, memory)] = behaviours(tmp_path, {"type": "delay_taps", "first": 1, "last": 10}, evaluations=50)
    assert (kernel, memory) == (10, pytest.approx(10, abs=0.05))


@pytest.mark.parametrize("gain", [1e-200, 1e-7, 1e6, 1e200])
def test_units_do_not_matter(tmp_path, gain):
    rig = Rig(tmp_path, channels=10, live=10, gain=gain, response="linear")
    [row] = export_rows(run_study(tmp_path, rig.pipeline(1)))
    assert (row["kernel_rank"], float(row["memory_capacity"])) == ("10", pytest.approx(10, abs=0.05))


def test_copies_of_the_input_have_rank_one_and_no_memory(tmp_path):
    assert behaviours(tmp_path, linear(np.zeros((8, 8)), np.ones(8))) == [(1, 1, 0)]


def test_an_all_zero_device_gets_no_credit(tmp_path):
    assert behaviours(tmp_path, linear(np.zeros((8, 8)), np.zeros(8))) == [(0, 0, 0)]


def test_noise_alone_has_no_rank_and_no_memory(tmp_path):
    for kernel, general, memory in behaviours(tmp_path, linear(np.zeros((50, 50)), np.zeros(50), state_noise=1), 10):
        assert (kernel, general) == (0, 0) and memory < 0.1


def test_noise_is_not_rank(tmp_path):
    noisy = linear(np.zeros((50, 50)), np.random.default_rng(1).normal(size=50), measurement_noise=0.01)
    assert {point[:2] for point in behaviours(tmp_path, noisy, 10)} == {(1, 1)}
    credulous = [{"type": "kernel_rank", "noise_margin": 0}, *AXES[1:]]
    assert behaviours(tmp_path, noisy, metrics=credulous, name="credulous")[0][0] > 20


@pytest.mark.parametrize(("nodes", "radius", "leak"), [(5, 0.9, 1), (25, 0.9, 0.8), (63, 0.5, 0.3), (120, 0.95, 1)])
def test_metrics_equal_the_reference_on_the_same_probes(tmp_path, nodes, radius, leak):
    rng = np.random.default_rng(nodes)
    w, w_in, bias = rng.normal(size=(nodes, nodes)), rng.uniform(-0.5, 0.5, nodes), rng.uniform(-0.2, 0.2, nodes)
    w *= radius / np.abs(np.linalg.eigvals(w)).max()
    run = protocol.esn(w, w_in, bias, leak)
    varied, similar, independent = probes(tmp_path, channels=nodes)
    delays, train = max(20, 2 * nodes), max(500, 5 * nodes)
    washout = max(100, delays)
    assert [len(varied), len(similar), len(independent)] == [*[100 + max(100, 2 * nodes)] * 2, washout + 2 * train]
    expected = (
        protocol.effective_rank(run(varied)[100:]),
        protocol.effective_rank(run(similar)[100:]),
        protocol.memory_curve(independent, run(independent), delays, washout, train).sum(),
    )
    substrate = linear(w, w_in, activation="tanh", bias=bias.tolist(), leak_rate=leak)
    assert behaviours(tmp_path, substrate) == [pytest.approx(expected, abs=1e-5)]


def test_probes_fill_their_ranges_and_are_the_same_for_every_candidate(tmp_path):
    played = probes(tmp_path, evaluations=2)
    for first, second, (low, high) in zip(played[:3], played[3:], [(-1, 1), (0.45, 0.55), (-1, 1)], strict=True):
        assert np.array_equal(first, second)
        assert low <= first.min() and first.max() <= high and np.ptp(first) > 0.9 * (high - low)


@pytest.mark.parametrize("levels", [[1, -1], [-1, 0, 0.5]])
def test_a_substrate_with_levels_is_given_nothing_else(tmp_path, levels):
    metrics = ["kernel_rank", {"type": "generalisation_rank", "min_rows": 4900}, "memory_capacity"]
    varied, similar, independent = probes(tmp_path, metrics, levels=levels, live=6, response="linear")
    assert set(varied) == set(similar) == set(independent) == set(levels)
    assert np.mean(similar != max(levels)) == pytest.approx(0.05 * (1 - 1 / len(levels)), abs=0.012)
    [row] = export_rows(tmp_path / "probed")
    assert (row["kernel_rank"], float(row["memory_capacity"])) == ("6", pytest.approx(6, abs=0.05))


@pytest.mark.parametrize("metric", AXES[:2])
def test_separate_streams_rank_their_final_states(tmp_path, metric):
    streams = np.array(probes(tmp_path, [{"type": metric, "method": "streams"}], live=5, response="linear"))
    assert streams.shape == (100, 100) and np.abs(streams).max() <= 1
    assert (np.ptp(streams, axis=0).max() <= 0.1) == (metric == "generalisation_rank")
    assert int(export_rows(tmp_path / "probed")[0][metric]) == protocol.effective_rank(streams[:, -6:-1])


def test_streams_of_bits_share_their_last_sixty(tmp_path):
    streams = np.array(probes(tmp_path, [{"type": "generalisation_rank", "method": "streams"}], levels=[-1, 1]))
    assert np.ptp(streams, axis=0).tolist() == [2] * 40 + [0] * 60
    assert export_rows(tmp_path / "probed")[0]["generalisation_rank"] == "1"
