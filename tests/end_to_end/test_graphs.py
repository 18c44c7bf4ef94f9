import json
import re

import numpy as np
import pytest
from plain_graph import PROPERTIES, WITH_AUTOMATON, Graph, patterns_of, random_automaton
from support import FIXTURES, ROOT, export, export_rows, query, refusal, run_study, squarc, write_json, write_table

ICE = {"type": "spin_ice", "size": 3, "input": "binary"}


def reference(size):
    return json.loads((ROOT / f"tests/reference/spin_ice/graph_pinwheel_{size}.json").read_text())


def register(bits):
    return {"type": "delay_taps", "input": "binary", "last": bits}


def command(tmp_path, substrate, *arguments, **options):
    file = write_json(tmp_path / "substrate.json", substrate)
    return squarc("graph", file, *arguments, environment=WITH_AUTOMATON, **options)


def graph(tmp_path, substrate, *arguments):
    return json.loads(command(tmp_path, substrate, "--json", *arguments).stdout)


def pipeline(substrate, *metrics, evaluations=1):
    return {
        "plugins": [str(FIXTURES / "automaton.so")],
        "substrates": {"it": substrate},
        "definition": {"metrics": metrics},
        "exploration": {"search": "random", "evaluations": evaluations, "runs": 1},
    }


def measured(tmp_path, substrate, *metrics):
    (row,) = export_rows(run_study(tmp_path, pipeline(substrate, *metrics)))
    assert row["status"] == "ok"
    return {name: float(value) for name, value in list(row.items())[4:]}


def failure(tmp_path, substrate, metric):
    """All that the user is told, from a run in which the only candidate fails."""
    file = write_json(tmp_path / "study.json", pipeline(substrate, metric))
    result = squarc("run", file, "--out", tmp_path / "study")
    assert [row["status"] for row in export_rows(tmp_path / "study")] == ["failed"]
    return result.stdout + result.stderr


def figures(tmp_path, substrate, *metrics):
    """By title, each with its series by name."""
    folder = run_study(tmp_path, pipeline(substrate, *metrics))
    ((text,),) = query(folder, "SELECT json FROM documents WHERE name LIKE 'portrait%'")
    return {figure["title"]: {s["name"]: s for s in figure["series"]} for figure in json.loads(text)["figures"]}


def points(series):
    return np.column_stack([series["x"], series["y"]])


@pytest.mark.parametrize("size", [4, 5])
def test_every_figure_and_transition_matches_flatspin(tmp_path, size):
    file = reference(size)
    result = graph(tmp_path, file["substrate"])
    assert {name: result[name] for name in file["graph"]} == file["graph"]
    assert result["next"] == file["next"]
    assert result["component_list"] == Graph(file["next"]).component_list()
    assert measured(tmp_path, file["substrate"], "state_graph").items() >= file["graph"].items()


def test_pooling_changes_the_channels_but_not_the_states(tmp_path):
    file = reference(4)
    result = graph(tmp_path, file["substrate"] | {"pool": 2})
    assert (result["next"], result["flippable"]) == (file["next"], 4)


def test_a_magnet_that_only_leaves_its_rest_is_flippable(tmp_path):
    table = write_table(tmp_path / "magnets.csv", {"x": [0, 5], "y": [0, 0], "angle": [0, 180]})
    result = graph(tmp_path, {"type": "spin_ice", "table": str(table), "H": 1, "phi0": 0, "phi": 10, "alpha": 0})
    assert (result["next"], result["flippable"], result["components"]) == ([[1, 1], [1, 1]], 1, 0)


@pytest.mark.parametrize("seed", range(20))
def test_random_machines_match_plain_python(tmp_path, seed):
    machine = random_automaton(seed, values=(-1, 1) if seed % 2 else (-1, 0.25, 1))
    expected, result = Graph(machine["next"], machine["outputs"]), graph(tmp_path, machine)
    assert result.items() >= expected.counts().items()
    assert (result["next"], result["component_list"]) == (expected.next, expected.component_list())
    positive = expected.outputs > 0
    np.testing.assert_allclose(result["bit_probabilities"]["all"], positive.mean(axis=0))
    for nodes in expected.components[:1]:
        np.testing.assert_allclose(result["bit_probabilities"]["largest_component"], positive[nodes].mean(axis=0))


@pytest.mark.parametrize("bits", [1, 6, 17])
def test_a_shift_register_has_the_de_bruijn_graph(tmp_path, bits):
    result, size = graph(tmp_path, register(bits)), 2**bits
    assert result["next"] == [[2 * node % size, (2 * node + 1) % size] for node in range(size)]
    assert (result["edges"], result["leaf_components"], result["flippable"]) == (2 * size - 2, 1, bits)
    assert result["bit_probabilities"]["all"] == [0.5] * bits


def test_a_wire_has_one_state(tmp_path):
    result = graph(tmp_path, register(0) | {"first": 0}, "--buffer", 1, "--calibrate", 3)
    assert (result["nodes"], result["edges"], result["components"], result["flippable"]) == (1, 0, 0, 1)
    assert (result["buffer"][0]["cycles"], result["calibration"][0]["mean_steps"]) == (1, 0)


def test_a_long_chain_is_counted_and_drawn(tmp_path):
    states = 60000
    chain = {"type": "automaton", "next": [[n + 1] * 2 for n in range(states - 1)] + [[states - 2] * 2]}
    drawn = figures(tmp_path, chain | {"outputs": [[1]] * states}, "state_graph")
    assert f"The state graph (150 of its {states} states)" in drawn
    assert points(drawn["Sizes of the components"]["leaves"]).tolist() == [[2, 1]]


def test_text_and_dot_give_the_same_graph(tmp_path):
    file = reference(4)
    text = command(tmp_path, file["substrate"], "--dot", tmp_path / "ice.dot", "--buffer", 3, "--calibrate", 8).stdout
    assert all(re.search(rf"^{name} +{count} ", text, re.MULTILINE) for name, count in file["graph"].items())
    assert re.search(r"^length +cycles +bits\n +1 ", text, re.MULTILINE)
    assert re.search(r"^bracelet,aperiodic,balanced +6 +1\.00 ", text, re.MULTILINE)
    dot = (tmp_path / "ice.dot").read_text()
    edges = [tuple(map(int, edge)) for edge in re.findall(r'(\d+) -> (\d+) \[label="(-?1)"', dot)]
    assert edges == [(node, pair[bit > 0], bit) for node, pair in enumerate(file["next"]) for bit in (-1, 1)]
    assert len(re.findall(r"fillcolor=\d", dot)) == file["graph"]["component_nodes"]


def test_the_seed_draws_what_the_file_leaves_free(tmp_path):
    first, again, other = (command(tmp_path, ICE, "--json", "--seed", seed) for seed in (5, 5, 6))
    assert first.stdout == again.stdout != other.stdout
    assert "leaves them free: H, " in first.stderr


def test_a_graph_past_a_limit_gives_no_count(tmp_path):
    assert graph(tmp_path, register(6), "--node-limit", 64)["nodes"] == 64
    for substrate, option, limit, message in [
        (register(6), "--node-limit", 63, "node limit of 63"),
        (register(10000), "--memory-limit", 20, "memory limit of 20 MB"),
    ]:
        result = command(tmp_path, substrate, "--json", "--dot", tmp_path / "no.dot", option, limit, status=1)
        assert (result.stdout, (tmp_path / "no.dot").exists()) == ("", False)
        assert f"incomplete: it passed the {message}" in result.stderr


@pytest.mark.parametrize(
    ("substrate", "metric", "message"),
    [
        (register(6), {"type": "state_graph", "node_limit": 63}, "node limit of 63"),
        (register(6), {"type": "echo_state_buffer", "node_limit": 63, "start": "component"}, "node limit of 63"),
        (register(6), {"type": "echo_state_buffer", "cycle_limit": 6}, "after 6 repeats of a pattern. Raise the cycle"),
        (register(5000), {"type": "echo_state_buffer", "memory_limit": 2}, "Raise the memory limit"),
    ],
)
def test_a_candidate_past_a_limit_fails_with_the_reason(tmp_path, substrate, metric, message):
    assert message in failure(tmp_path, substrate, metric)


@pytest.mark.parametrize(
    ("substrate", "message"),
    [
        ({"type": "esn", "nodes": 5}, "no snapshots"),
        (random_automaton(1) | {"deterministic": False}, "not deterministic"),
        (random_automaton(1) | {"levels": [0, 1]}, "takes only the inputs 0, 1"),
    ],
)
def test_a_substrate_without_a_graph_is_refused(tmp_path, substrate, message):
    assert message in command(tmp_path, substrate, status=2).stderr
    for metric in ("state_graph", "echo_state_buffer"):
        assert message in refusal("validate", write_json(tmp_path / "study.json", pipeline(substrate, metric)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--buffer", 4, "--patterns", "balansed"], "'balanced'?"),
        (["--buffer", 65], "1 to 64"),
        (["--patterns", "balanced"], "--buffer"),
        (["--dot", "absent/graph.dot"], "cannot be written"),
    ],
)
def test_bad_options_are_refused(tmp_path, arguments, message):
    assert message in command(tmp_path, register(3), *arguments, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"shortest": 20}, "below 'shortest'"), ({"shortest": 2, "longest": 2, "patterns": PROPERTIES}, "two patterns")],
)
def test_an_empty_sweep_is_refused(tmp_path, settings, message):
    study = pipeline(register(3), {"type": "echo_state_buffer"} | settings)
    assert message in refusal("validate", write_json(tmp_path / "study.json", study))


def test_a_recording_has_no_graph(tmp_path):
    random = np.random.default_rng(1)
    table = write_table(tmp_path / "rig.csv", {"u": random.random(300), "x": random.random(300)})
    result = json.loads(squarc("measure", table, "--input", "u", "--metric", "state_graph", "--json").stdout)
    assert "needs a simulation" in result["withheld"]["nodes"]


def set_sizes(tmp_path, length):
    return {s["patterns"]: s["set_size"] for s in graph(tmp_path, register(2), "--calibrate", length)["calibration"]}


def test_eight_bits_have_vibes_bracelets(tmp_path):
    sizes = set_sizes(tmp_path, 8)
    assert (sizes["bracelet"], sizes["bracelet,balanced"], sizes["bracelet,aperiodic,balanced"]) == (30, 8, 6)


def properties_of(name):
    return [] if name == "random" else name.split(",")


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5, 6, 9, 12])
def test_every_mix_of_properties_has_the_right_patterns(tmp_path, length):
    sizes = set_sizes(tmp_path, length)
    assert len(sizes) == 8
    assert sizes == {name: len(patterns_of(length, properties_of(name))) for name in sizes}


@pytest.mark.parametrize("properties", [[], ["balanced"], ["bracelet"], ["aperiodic"], PROPERTIES])
def test_the_buffer_has_the_exact_distribution(tmp_path, properties):
    file = reference(5)
    patterns = ["--patterns", ",".join(properties)] if properties else []
    buffers = graph(tmp_path, file["substrate"], "--buffer", 4, "--samples", 40000, *patterns)["buffer"]
    assert [b["length"] for b in buffers] == [n for n in range(1, 5) if len(patterns_of(n, properties)) > 1]
    plain = Graph(file["next"])
    for buffer in buffers:
        expected = plain.buffer(patterns_of(buffer["length"], properties))
        shares = {entry["cycles"]: entry["share"] for entry in buffer["distribution"]}
        assert shares.keys() <= expected.keys()
        assert {cycles: shares.get(cycles, 0) for cycles in expected} == pytest.approx(expected, abs=0.01)
        assert buffer["cycles"] == pytest.approx(sum(cycles * share for cycles, share in shares.items()))
        assert buffer["bits"] == pytest.approx(buffer["cycles"] * buffer["length"])


def test_the_metric_measures_the_buffer_from_components(tmp_path):
    file = reference(5)
    metric = {"type": "echo_state_buffer", "shortest": 3, "longest": 4, "samples": 40000, "patterns": ["balanced"]}
    plain = Graph(file["next"])
    cycles = [sum(c * share for c, share in plain.buffer(patterns_of(n, ["balanced"])).items()) for n in (3, 4)]
    expected = {"buffer_cycles": np.mean(cycles), "buffer_bits": np.dot(cycles, [3, 4]) / 2}
    assert measured(tmp_path, file["substrate"], metric) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("bits", "settings", "lengths"),
    [
        (12, {"start": "component"}, [1, 2, 3, 4, 6, 12]),
        (12, {"start": "warm_up", "patterns": PROPERTIES}, [1, 3, 6, 12]),
        (64, {"longest": 64, "samples": 5, "patterns": ["bracelet", "balanced"], "node_limit": 1000}, [4, 32, 64]),
        (120, {"memory_limit": 1, "samples": 20}, [1, 5, 8, 15]),
    ],
)
def test_a_shift_register_has_a_buffer_of_its_length_and_one_cycle(tmp_path, bits, settings, lengths):
    values = measured(tmp_path, register(bits), {"type": "echo_state_buffer", "each_length": True} | settings)
    assert [values[f"buffer_cycles_{n}"] for n in lengths] == [bits / n + 1 for n in lengths]
    assert [values[f"buffer_bits_{n}"] for n in lengths] == [bits + n for n in lengths]


def test_calibration_has_the_exact_steps_and_leaves(tmp_path):
    file = reference(5)
    plain = Graph(file["next"])
    for result in graph(tmp_path, file["substrate"], "--calibrate", 7, "--samples", 10000)["calibration"]:
        steps, leaves = plain.calibration(patterns_of(7, properties_of(result["patterns"])))
        shares = {leaf["first_node"]: leaf["share"] for leaf in result["leaves"]}
        assert {node: shares.get(node, 0) for node in leaves} == pytest.approx(dict(leaves), abs=0.02)
        assert (result["arrived"], result["mean_steps"]) == (1, pytest.approx(steps, rel=0.04))


def test_patterns_that_never_reach_a_leaf_give_no_steps(tmp_path):
    """The way out takes 1, 1, and the only balanced bracelet of two bits is -1, 1."""
    machine = {"type": "automaton", "next": [[0, 1], [0, 2], [2, 2]], "outputs": [[0]] * 3}
    sets = {s["patterns"]: s for s in graph(tmp_path, machine, "--calibrate", 2, "--samples", 20)["calibration"]}
    assert (sets["bracelet,balanced"]["arrived"], sets["bracelet,balanced"]["median_steps"]) == (0, None)
    assert sets["random"]["leaves"] == [{"first_node": 2, "nodes": 1, "leaf": True, "share": 1}]


def test_graph_figures_span_a_space_whatever_the_threads(tmp_path):
    study = pipeline(ICE, "state_graph", {"type": "echo_state_buffer", "longest": 4}, evaluations=30)
    study["definition"]["axes"] = ["component_nodes", "flippable", "buffer_bits"]
    one, three = (run_study(tmp_path, study, "--threads", count, name=f"s{count}") for count in (1, 3))
    assert export(one) == export(three)
    assert len({row["nodes"] for row in export_rows(one)}) > 10


def test_the_picture_of_a_small_graph_has_every_component_and_flows_right(tmp_path):
    file = reference(4)
    drawn = figures(tmp_path, file["substrate"], "state_graph")["The state graph"]
    assert len(np.unique(points(drawn["components"]).round(3), axis=0)) == file["graph"]["component_nodes"]
    sizes = [len(nodes) for nodes in Graph(file["next"]).components for _ in nodes]
    assert sorted(drawn["components"]["shades"]) == sorted(sizes)
    arrows = points(drawn["transitions"])
    assert (arrows[1::2, 0] > arrows[::2, 0]).all()


def test_the_picture_of_a_large_graph_is_bounded(tmp_path):
    drawn = figures(tmp_path, register(15), "state_graph")
    assert len(drawn["The state graph"]["components"]["x"]) == 2000
    assert points(drawn["Bit probabilities in all states"][""]).tolist() == [[channel, 0.5] for channel in range(15)]


def test_probability_maps_draw_the_magnets_where_they_lie(tmp_path):
    file = json.loads((ROOT / "tests/reference/spin_ice/kagome_5.json").read_text())
    substrate = file["substrate"] | {"H": 0, "H0": 0}
    arrows = points(figures(tmp_path, substrate, "state_graph")["Bit probabilities in all states"][""])
    np.testing.assert_allclose((arrows[::2] + arrows[1::2]) / 2, file["positions"], atol=1e-6)
    angles = np.radians(file["angles_degrees"])
    np.testing.assert_allclose(arrows[1::2] - arrows[::2], 0.8 * np.c_[np.cos(angles), np.sin(angles)], atol=1e-6)


def test_pooled_channels_are_drawn_at_the_centres_of_their_cells(tmp_path):
    surrogate = {"type": "surrogate", "substrate": reference(4)["substrate"] | {"pool": 2, "input": "binary"}}
    drawn = figures(tmp_path, surrogate, "state_graph")["Bit probabilities in the 2 largest components"]
    assert points(drawn[""]).tolist() == [[1, 1], [3, 1], [1, 3], [3, 3]]


def test_the_buffer_is_drawn_against_the_length(tmp_path):
    drawn = figures(tmp_path, register(6), {"type": "echo_state_buffer", "longest": 3})
    cycles, bits = (
        drawn[f"Echo state buffer in {unit}: random patterns, from components"] for unit in ("cycles", "bits")
    )
    assert points(cycles["mean"]).tolist() == points(cycles["trials"]).tolist() == [[1, 7], [2, 4], [3, 3]]
    assert (bits["mean"]["y"], bits["trials"]["shades"]) == ([7, 8, 9], [1, 1, 1])
