"""Hierarchies of the echo state network, against Dale eq. 7.1 to 7.8 written out in NumPy."""

import itertools

import numpy as np
import pytest
from support import export_rows, refusal, run_study, simulate, write_json

TOPOLOGIES = ["ror", "ror_ia", "deep", "deep_ia", "ensemble"]
SIGNAL = np.random.default_rng(0).uniform(-1, 1, (60, 2))


def linked_pairs(topology, count):
    pairs = sorted(itertools.combinations(range(count), 2), key=lambda pair: pair[::-1])
    return {"ror": pairs, "deep": list(itertools.pairwise(range(count))), "ensemble": []}[topology.removesuffix("_ia")]


def written_out(topology, sizes, link_share=1.0):
    """A network with every value of its own in each block and link."""
    random = np.random.default_rng(sizes)
    blocks = []
    for index, size in enumerate(sizes):
        block = {
            "weights": random.uniform(-0.5, 0.5, (size, size)).tolist(),
            "bias": random.uniform(-1, 1, size).tolist(),
            "weight_scale": random.uniform(0.5, 1.5) / np.sqrt(size),
            "input_scale": random.uniform(-1, 1),
            "leak_rate": random.uniform(0.3, 1),
        }
        if index == 0 or topology not in ("ror", "deep"):
            block["input_weights"] = random.uniform(-1, 1, (size, 2)).tolist()
        blocks.append(block)
    links = []
    for earlier, later in linked_pairs(topology, len(sizes)):
        shape = sizes[later], sizes[earlier]
        weights = random.uniform(-0.5, 0.5, shape) * (random.random(shape) < link_share)
        links.append({"weights": weights.tolist(), "scale": random.uniform(0.1, 0.3), "density": 1})
    return {"type": "esn", "nodes": sizes, "inputs": 2, "topology": topology, "blocks": blocks, "links": links}


def oracle(network, signal):
    blocks, deep = network["blocks"], network["topology"].startswith("deep")
    coupling = {(i, i): block["weight_scale"] * np.array(block["weights"]) for i, block in enumerate(blocks)}
    for (earlier, later), link in zip(linked_pairs(network["topology"], len(blocks)), network["links"], strict=True):
        coupling[later, earlier] = link["scale"] * np.array(link["weights"])
        if not deep:
            coupling[earlier, later] = coupling[later, earlier].T
    x = [np.zeros(size) for size in network["nodes"]]
    rows = []
    for u in signal:
        seen = x if deep else list(x)
        for i, block in enumerate(blocks):
            drive = np.array(block["bias"]) + (block["input_weights"] @ u if "input_weights" in block else 0)
            recurrent = sum(matrix @ seen[j] for (target, j), matrix in coupling.items() if target == i)
            leak = block["leak_rate"]
            x[i] = (1 - leak) * x[i] + leak * np.tanh(block["input_scale"] * drive + recurrent)
        rows.append(np.concatenate(x))
    return np.array(rows)


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize(("sizes", "link_share"), [([7], 1), ([5, 1, 9, 2], 1), ([101, 30, 17], 0.02)])
def test_states_follow_the_equations(tmp_path, topology, sizes, link_share):
    network = written_out(topology, sizes, link_share)
    assert np.abs(simulate(tmp_path, network, SIGNAL) - oracle(network, SIGNAL)).max() < 1e-9


def test_a_block_inherits_a_number_and_otherwise_leaves_its_arrays_unscaled(tmp_path):
    network = written_out("deep_ia", [4, 6])
    for block in network["blocks"]:
        block |= {"weight_scale": 0.7, "input_scale": 1}
    network["links"][0]["scale"] = 1
    expected = oracle(network, SIGNAL)
    for block in network["blocks"]:
        del block["weight_scale"], block["input_scale"]
    del network["links"][0]["scale"], network["links"][0]["density"]
    assert np.abs(simulate(tmp_path, network | {"weight_scale": 0.7}, SIGNAL) - expected).max() < 1e-9


def test_one_block_may_be_scaled_by_its_radius(tmp_path):
    network = written_out("ror_ia", [6, 8])
    expected = oracle(network, SIGNAL)
    block = network["blocks"][1]
    block["spectral_radius"] = block.pop("weight_scale") * np.abs(np.linalg.eigvals(block["weights"])).max()
    assert np.abs(simulate(tmp_path, network, SIGNAL) - expected).max() < 1e-9


def test_observation_is_shared_among_the_blocks(tmp_path):
    network = written_out("deep", [4, 8, 12])
    observed = simulate(tmp_path, network | {"observed": 6}, SIGNAL)
    assert np.abs(observed - oracle(network, SIGNAL)[:, [0, 4, 5, 12, 13, 14]]).max() < 1e-9


@pytest.mark.parametrize(("size", "density", "reached"), [(3, {}, 1), (3, {"link_density": 0}, 0), (30, {}, 9)])
def test_ror_links_are_one_percent_dense_and_never_round_to_nothing(tmp_path, size, density, reached):
    network = {"type": "esn", "nodes": [size, size], "topology": "ror", "activation": "identity", "leak_rate": 1}
    network |= {"weights": 0, "bias": 0, "input_weights": 1, "input_scale": 1, "input_density": 1}
    states = simulate(tmp_path, network | {"link_weights": 1, "link_scale": 1} | density, [1, 0])
    assert states[1, size:].sum() == states[1, size:].round().sum() == reached


def test_each_block_has_its_own_genes_within_the_range_that_applies(tmp_path):
    network = {"type": "esn", "nodes": [4, 4, 4], "topology": "deep", "leak_rate": {"min": 0.5, "max": 0.6}}
    network |= {"density": 1, "blocks": [{"leak_rate": 1}, {"leak_rate": {"min": 0.1, "max": 0.2}}]}
    exploration = {"search": "random", "evaluations": 20, "runs": 1}
    rows = export_rows(run_study(tmp_path, {"substrates": {"deep": network}, "exploration": exploration}))
    genes = {name.removeprefix("gene.") for name in rows[0] if name.startswith("gene.")}
    assert genes == {
        *(f"blocks/{block}/{name}" for block in range(3) for name in ("weight_scale", "input_scale")),
        *(f"links/{link}/{name}" for link in range(2) for name in ("scale", "density")),
        *("blocks/0/input_density", "blocks/1/leak_rate", "blocks/2/leak_rate"),
    }
    assert all(0.1 <= float(row["gene.blocks/1/leak_rate"]) <= 0.2 for row in rows)
    assert all(0.5 <= float(row["gene.blocks/2/leak_rate"]) <= 0.6 for row in rows)


def test_a_whole_number_of_nodes_may_be_written_with_a_point(tmp_path):
    assert simulate(tmp_path, {"type": "esn", "nodes": 3.0}, [0.5]).shape == (1, 3)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"nodes": [2, 2]}, "'topology' is needed"),
        ({"nodes": 4, "topology": "deep"}, "needs 'nodes' to be a list"),
        ({"nodes": [], "topology": "deep"}, "1 to 64 blocks"),
        ({"nodes": [2, 0], "topology": "deep"}, "/nodes/1"),
        ({"nodes": [6000, 6000], "topology": "ensemble"}, "add up to 10000"),
        ({"nodes": [2, 2], "topology": "ror", "observed": 5}, "'observed' is above"),
        ({"nodes": [2], "topology": "ror", "blocks": [{}, {}]}, "'blocks' has more entries than the 1"),
        ({"nodes": [2, 2], "topology": "ensemble", "links": [{}]}, "'links' has more entries than the 0"),
        ({"nodes": [2, 2], "topology": "ensemble", "link_scale": 1}, "has no links"),
        ({"nodes": [2, 2], "topology": "ror", "bias": [1, 1]}, "Give the array as 'blocks/0/bias'"),
        ({"nodes": [2, 2], "topology": "ror", "blocks": [{}, {"input_density": 1}]}, "does not reach this block"),
        ({"nodes": [2], "topology": "ror", "blocks": [{"weight_scale": 1, "spectral_radius": 1}]}, "given too"),
        ({"nodes": [2, 2], "topology": "ror", "blocks": [{"leak": 1}]}, "/blocks/0/leak"),
        ({"nodes": [2, 3], "topology": "deep", "links": [{"weights": [[1] * 3] * 2}]}, "shape 3 by 2"),
    ],
)
def test_contradictions_are_refused(tmp_path, parameters, message):
    pipeline = write_json(tmp_path / "pipeline.json", {"substrates": {"network": {"type": "esn"} | parameters}})
    assert message in refusal("validate", pipeline)
