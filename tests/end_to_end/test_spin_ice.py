import json

import numpy as np
import pytest
from support import ROOT, export, export_rows, refusal, run_study, simulate, squarc, write_json, write_table

GEOMETRIES = ["kagome_5", "pinwheel_diamond_10", "pinwheel_lucky_knot_9", "square_closed_8", "square_open_9"]
VIBE = {"type": "spin_ice", "alpha": 0.00102, "H": 0.078, "phi0": 7, "phi": 97}
BITS = np.random.default_rng(1).choice([-1, 1], 300)


def reference(name):
    file = json.loads((ROOT / f"tests/reference/spin_ice/{name}.json").read_text())
    return file | {"spins": np.array([[1 if sign == "+" else -1 for sign in row] for row in file["spins"]])}


def custom(tmp_path, **columns):
    return {"type": "spin_ice", "table": str(write_table(tmp_path / "magnets.csv", columns))}


def refusal_of(tmp_path, substrate):
    return refusal("validate", write_json(tmp_path / "pipeline.json", {"substrates": {"ice": substrate}}))


@pytest.mark.parametrize("name", GEOMETRIES)
def test_every_spin_of_every_step_matches_flatspin(tmp_path, name):
    file = reference(name)
    np.testing.assert_array_equal(simulate(tmp_path, file["substrate"], file["input"]), file["spins"])


def test_a_table_gives_the_magnets_in_its_own_order(tmp_path):
    file = reference("kagome_5")
    order = np.random.default_rng(1).permutation(len(file["positions"]))
    x, y = np.array(file["positions"])[order].T
    settings = {key: value for key, value in file["substrate"].items() if key not in ("geometry", "size")}
    settings["thresholds"] = np.array(settings["thresholds"])[order].tolist()
    substrate = settings | custom(tmp_path, Angle=np.array(file["angles_degrees"])[order], x=x - 3, y=y + 100)
    np.testing.assert_array_equal(simulate(tmp_path, substrate, file["input"]), file["spins"][:, order])


@pytest.mark.parametrize(
    ("geometry", "magnets"),
    [("pinwheel_diamond", 31), ("square_closed", 31), ("square_open", 12), ("pinwheel_lucky_knot", 12), ("kagome", 49)],
)
def test_a_lattice_may_be_oblong(tmp_path, geometry, magnets):
    assert simulate(tmp_path, {"type": "spin_ice", "geometry": geometry, "size": [4, 3]}, [0]).shape == (1, magnets)


def test_pooling_averages_the_spins_of_each_cell(tmp_path):
    file = reference("pinwheel_diamond_10")
    x, y = np.array(file["positions"]).T
    edges = [np.linspace(0, 10, 3), np.linspace(0, 10, 6)]
    sums = np.array([np.histogram2d(y, x, edges, weights=spins)[0] for spins in file["spins"]])
    expected = (sums / np.histogram2d(y, x, edges)[0]).reshape(len(sums), -1)
    np.testing.assert_array_equal(simulate(tmp_path, file["substrate"] | {"pool": [5, 2]}, file["input"]), expected)


def test_a_cell_without_magnets_reads_zero(tmp_path):
    states = simulate(tmp_path, {"type": "spin_ice", "size": 1, "pool": 3, "H": 0}, [0])
    assert states.tolist() == [[0, 1, 0, 1, 0, 1, 0, 1, 0]]


def test_disorder_is_gaussian_around_hc(tmp_path):
    """Uncoupled magnets along the field flip once it passes 0.41 of their threshold, and end the cycle reversed."""
    substrate = custom(tmp_path, x=np.arange(20000), y=np.zeros(20000), angle=np.zeros(20000))
    substrate |= {"alpha": 0, "hc": 0.1, "disorder": 0.1, "encoder": "triangle", "phi": 0}
    substrate |= {"H0": 0.41 * 0.08, "H": 0.41 * 0.12}
    shares = (simulate(tmp_path, substrate, [-1, -0.5, 0, 0.5, 1]) < 0).mean(axis=1)
    np.testing.assert_allclose(shares, [0.0228, 0.1587, 0.5, 0.8413, 0.9772], atol=0.01)


def test_fixed_field_and_coupling_get_five_percent_disorder_from_the_seed_parameter(tmp_path):
    states = simulate(tmp_path, VIBE, BITS)
    np.testing.assert_array_equal(states, simulate(tmp_path, VIBE | {"disorder": 0.05}, BITS, "--seed", 2))
    assert not np.array_equal(states, simulate(tmp_path, VIBE | {"seed": 2}, BITS))
    assert len(np.unique(states, axis=0)) > 30


def test_without_disorder_vibes_settings_have_few_states(tmp_path):
    assert len(np.unique(simulate(tmp_path, VIBE | {"disorder": 0}, BITS), axis=0)) <= 4


def test_binary_input_takes_only_bits(tmp_path):
    binary = VIBE | {"input": "binary"}
    np.testing.assert_array_equal(simulate(tmp_path, binary, BITS), simulate(tmp_path, VIBE, BITS))
    table = write_table(tmp_path / "half.csv", {"u": [1, 0.5]})
    assert "takes only -1, 1" in refusal("simulate", write_json(tmp_path / "ice.json", binary), "--input", table)


@pytest.mark.parametrize(
    "settings", [{}, {"input": "binary"}, {"encoder": "triangle", "size": 5}, {"encoder": "rotate", "size": 5}]
)
def test_default_ranges_give_varied_behaviour(tmp_path, settings):
    exploration = {"search": "random", "evaluations": 40, "runs": 1}
    pipeline = {"substrates": {"ice": {"type": "spin_ice"} | settings}, "exploration": exploration}
    rows = export_rows(run_study(tmp_path, pipeline))
    assert {row["status"] for row in rows} == {"ok"}
    assert {"gene.H", "gene.alpha", "gene.disorder"} <= rows[0].keys()
    ranks = [float(row["kernel_rank"]) for row in rows]
    assert len(set(ranks)) >= 10
    assert np.median(ranks) > 2


def test_candidates_do_not_depend_on_those_before_them(tmp_path):
    ice = {"type": "spin_ice", "size": 3, "thresholds": {"min": 0.18, "max": 0.22}}
    pipeline = {"substrates": {"ice": ice}, "exploration": {"search": "random", "evaluations": 60, "runs": 1}}
    one, three = (export(run_study(tmp_path, pipeline, "--threads", count, name=f"s{count}")) for count in (1, 3))
    assert one == three


def test_a_relaxation_past_the_flip_limit_ends_with_a_message(tmp_path):
    file = write_json(tmp_path / "ice.json", VIBE | {"flip_limit": 0.1})
    result = squarc("simulate", file, "--input", write_table(tmp_path / "u.csv", {"u": BITS}), status=1)
    assert "220 magnets had not settled after 22 flips" in result.stderr
    assert "Raise 'flip_limit'" in result.stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"geometry": "kagom"}, "kagome"),
        ({"geometry": "custom"}, "needs 'table'"),
        ({"table": "absent.csv"}, "absent.csv"),
        ({"size": 800}, "1281600 magnets, and at most 1000000"),
        ({"size": [3]}, "/size"),
        ({"size": 200, "neighbor_distance": 200}, "Lower 'neighbor_distance'"),
        ({"size": 1, "thresholds": [0.2] * 3}, "a list of shape 4"),
        ({"size": 1, "thresholds": [0.2, 0.2, 0, 0.2]}, "/thresholds/2"),
        ({"thresholds": 0.2, "disorder": 0.1}, "/disorder"),
        ({"H0": 0.06}, "has no 'H0'"),
        ({"encoder": "rotate", "phi": 10}, "/phi"),
    ],
)
def test_bad_settings_are_refused(tmp_path, settings, message):
    assert message in refusal_of(tmp_path, {"type": "spin_ice"} | settings)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [0, 1], "y": [0, 0]}, "columns x, y and angle"),
        ({"x": [0, 1], "y": [0, 0], "angle": [0, np.nan]}, "angle"),
        ({"x": [0, 1, 0], "y": [0, 0, 0], "angle": [0, 0, 90]}, "rows 1 and 3"),
        ({"x": [0, 3e-7], "y": [0, 0], "angle": [0, 0]}, "in lattice spacings"),
        ({"x": [0, 1e300], "y": [0, 0], "angle": [0, 0]}, "in lattice spacings"),
        ({"x": [], "y": [], "angle": []}, "magnets.csv"),
    ],
)
def test_bad_tables_are_refused(tmp_path, columns, message):
    assert message in refusal_of(tmp_path, custom(tmp_path, **columns))


def test_a_table_is_found_beside_the_substrate_file(tmp_path):
    substrate = custom(tmp_path, x=[0], y=[0], angle=[0]) | {"table": "magnets.csv", "H": 0.2, "phi0": 0, "phi": 180}
    assert simulate(tmp_path, substrate, [-1, 1], cwd="/").tolist() == [[-1], [1]]


def test_a_table_with_a_named_geometry_is_refused(tmp_path):
    substrate = custom(tmp_path, x=[0], y=[0], angle=[0]) | {"geometry": "kagome"}
    assert "'table' cannot be given with the geometry 'kagome'" in refusal_of(tmp_path, substrate)
