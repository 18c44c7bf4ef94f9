"""The simulated electrode array: its genome, its instrument, and what its materials can do."""

import json

import numpy as np
import pytest
from support import export, export_rows, refusal, run_study, simulate, squarc, summary, write_json

SIGNAL = np.random.default_rng(1).uniform(-1, 1, 200)
IDEAL = {"noise": 0, "drive_bits": 32, "reading_bits": 32}


def model(**parameters):
    return {"type": "electrode_model", "size": 16} | parameters


def wired(roles, **parameters):
    """Roles by their first letters; the rest of the 16 are outputs."""
    names = {role[0]: role for role in ("output", "input", "control", "ground")}
    electrodes = [{"role": names[letter]} for letter in roles.ljust(parameters.get("size", 16), "o")]
    return model(**{"electrodes": electrodes, "input_weights": 4, "leak_rate": 1} | parameters)


def explore(tmp_path, substrates, evaluations, **pipeline):
    exploration = {"search": "random", "evaluations": evaluations, "runs": 1}
    folder = run_study(tmp_path, {"substrates": substrates, "exploration": exploration} | pipeline)
    ranking = {entry["substrate"]: entry for entry in summary(folder)["ranking"]}
    assert all(entry["failed"] == 0 for entry in ranking.values())
    return ranking


def highest(entry, value):
    return entry["ranges"][value]["max"]


def test_equal_resistors_in_a_ring_divide_the_voltage(tmp_path):
    ring = wired("ioooc", size=12, material="resistor", disorder=0, control_voltages=-2, **IDEAL)
    share = np.r_[np.arange(4) / 4, 1 - np.arange(8) / 8]  # of the control
    expected = np.outer(4 * SIGNAL, 1 - share) - 2 * share
    expected[:, [0, 4]] = 0
    np.testing.assert_allclose(simulate(tmp_path, ring, SIGNAL), expected, atol=4e-3)  # leakage loads it a little


def test_each_input_of_a_task_reaches_its_own_sample(tmp_path):
    samples = [{"material": "short"}, {"material": "open"}, {"material": "short"}, {"material": "short"}]
    housing = wired("ioooiooooooooooi", samples=samples, **IDEAL)
    signals = SIGNAL.reshape(-1, 2)
    expected = np.zeros((len(signals), 16))
    expected[:, [1, 2, 3, 12, 13, 14]] = 4 * signals[:, :1]  # the third input electrode takes the first input again
    np.testing.assert_allclose(simulate(tmp_path, housing, signals), expected, atol=1e-5)


def test_without_weighting_one_electrode_is_the_input(tmp_path):
    sheet = wired("ii", material="short", input_weighting=False, input_gain=3, control_voltages=1, **IDEAL)
    del sheet["input_weights"]
    np.testing.assert_allclose(simulate(tmp_path, sheet, SIGNAL)[:, 5], (3 * SIGNAL + 1) / 2, atol=1e-5)


def test_converters_round(tmp_path):
    for bits, level in (("drive_bits", 10 / 2**5), ("reading_bits", 10.24 / 2**5)):
        states = simulate(tmp_path, wired("i", material="short", **IDEAL | {bits: 5}), SIGNAL)
        np.testing.assert_allclose(states[:, 1], level * np.round(4 * SIGNAL / level), atol=1e-5)


@pytest.mark.parametrize(("repeats", "share"), [(1, 1), (3, 0.6698)])  # the deviation of a median of three normals
def test_the_median_of_repeats_lowers_noise(tmp_path, repeats, share):
    states = simulate(tmp_path, wired("i", material="open", noise=0.01, repeats=repeats), SIGNAL)
    assert states[:, 1:].std() == pytest.approx(0.01 * share, rel=0.05)


def test_outputs_too_noisy_to_repeat_read_zero(tmp_path):
    assert not simulate(tmp_path, wired("i", material="short", noise=0.2), SIGNAL).any()


def test_ghosting_shares_charge_along_the_scan(tmp_path):
    kept = np.exp(-4e-3 / (4e8 * 5e-11))  # by a floating electrode, over one step
    expected = np.zeros((len(SIGNAL) + 1, 16))
    for step, value in enumerate(SIGNAL, 1):
        held = 4 * value
        for electrode in range(1, 16):
            held = expected[step, electrode] = 0.3 * held + 0.7 * kept * expected[step - 1, electrode]
    states = simulate(tmp_path, wired("i", material="open", ghosting=0.3, **IDEAL), SIGNAL)
    np.testing.assert_allclose(states, expected[1:], atol=1e-4)


@pytest.mark.parametrize("drift", ["drift", "gain_drift"])
def test_drift_grows_with_the_root_of_the_evaluations(tmp_path, drift):
    divider = wired("iooooog", size=12, material="resistor", **IDEAL | {"drift": 0, "gain_drift": 0, drift: 0.01})
    pipeline = {
        "substrates": {"divider": divider},
        "definition": {"metrics": ["bench_check"]},
        "exploration": {"search": "random", "evaluations": 17, "runs": 1},
    }
    spans = np.array([float(row["sweep_span"]) for row in export_rows(run_study(tmp_path, pipeline))])
    changes = spans / spans[0] - 1
    assert 1e-6 < abs(changes[16]) < 0.01
    np.testing.assert_allclose(changes[[1, 4, 9]] / changes[16], [0.25, 0.5, 0.75], rtol=0.01)


def test_nanotubes_conduct_across_the_film_from_about_one_per_cent(tmp_path):
    def share_that_span(concentration):
        roles = "i" * 8 + "o" * 56  # the first row is driven, and the last is read
        films = (wired(roles, size=64, concentration=concentration, seed=seed, **IDEAL) for seed in range(12))
        return np.mean([simulate(tmp_path, film, np.ones(5))[-1, -8:].any() for film in films])

    assert share_that_span(0.4) < 0.2 < share_that_span(1) < share_that_span(2) == 1


def test_an_open_circuit_has_neither_rank_nor_memory(tmp_path):
    substrates = {f"{size}": model(size=size, material="open") for size in (12, 16, 64)}
    for entry in explore(tmp_path, substrates, 100).values():
        assert highest(entry, "kernel_rank") <= 1 and highest(entry, "generalisation_rank") <= 1
        assert highest(entry, "memory_capacity") < 0.1


def test_cards_get_memory_only_from_the_filter_or_from_ghosting(tmp_path):
    substrates = {
        "resistor": model(material="resistor", leak_rate=1),
        "led": model(material="led", leak_rate=1),
        "filtered": model(material="resistor"),
        "ghosted": model(material="led", leak_rate=1, ghosting=0.3),
    }
    memory = {name: highest(entry, "memory_capacity") for name, entry in explore(tmp_path, substrates, 40).items()}
    assert memory["resistor"] < 0.1 and memory["led"] < 0.1
    assert memory["filtered"] > 0.5 and memory["ghosted"] > 2


def test_nanotubes_cover_more_than_resistors_and_less_than_a_network(tmp_path):
    substrates = {
        "resistor": {"type": "electrode_model", "material": "resistor"},
        "cnt": "electrode_model",
        "network": {"type": "esn", "nodes": 25},
    }
    ranking = explore(tmp_path, substrates, 60, evaluation={"voxel_size": 2})
    assert ranking["resistor"]["coverage"]["mean"] < ranking["cnt"]["coverage"]["mean"]
    assert ranking["cnt"]["coverage"]["mean"] < ranking["network"]["coverage"]["mean"]


def test_a_picked_configuration_behaves_as_it_did_even_if_repaired(tmp_path):
    # Electrode 1 is the only one whose role is searched, so there is often no input.
    film = model(size=12, electrodes=[{"role": "control"}, {}, *[{"role": "output"}] * 9, {"role": "ground"}])
    film |= IDEAL | {"drift": 0, "gain_drift": 0}
    pipeline = {"definition": {"metrics": ["bench_check"]}, "exploration": {"search": "random", "runs": 1}}
    folder = run_study(tmp_path, pipeline | {"substrates": {"film": film}}, "--set", "/exploration/evaluations=8")
    row = next(row for row in export_rows(folder) if row["gene.electrodes/1/role"] == "ground")
    near = [f"--near={axis}={row[axis]}" for axis in ("harmonics", "distortion", "sweep_span")]
    picked = json.loads(squarc("pick", folder, "--substrate", "film", *near).stdout)
    assert picked["electrodes"][1] == {"role": "ground"}
    pipeline["substrates"] = {"film": picked}
    [again] = export_rows(run_study(tmp_path, pipeline, "--set", "/exploration/evaluations=1", name="again"))
    assert again["sweep_span"] == row["sweep_span"] and float(row["sweep_span"]) > 0.01


def test_results_do_not_depend_on_threads(tmp_path):
    pipeline = {"substrates": {"film": model()}, "exploration": {"evaluations": 12, "runs": 1}}
    one, three = (export(run_study(tmp_path, pipeline, "--threads", count, name=f"by{count}")) for count in (1, 3))
    assert one == three


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"size": 32}, "/size"),
        ({"input_weights": 5.1}, "/input_weights"),
        ({"control_voltages": [0] * 15 + [-6]}, "/control_voltages/15"),
        ({"control_voltages": [0] * 12}, "shape 16"),
        ({"electrodes": [{}] * 17}, "lists more than the 16"),
        ({"electrodes": [{"role": "inptu"}]}, "input"),
        ({"input_gain": 1}, "set 'input_weighting' to false"),
        ({"input_weighting": False, "input_weights": 1}, "cannot be given with"),
        ({"samples": [{}] * 3}, "cannot share 16 electrodes"),
        ({"concentration": 5, "bundle_length": 0.5}, "the most is 300"),
    ],
)
def test_mistakes_are_refused(tmp_path, parameters, message):
    assert message in refusal("validate", write_json(tmp_path / "bad.json", {"substrates": {"a": model(**parameters)}}))
