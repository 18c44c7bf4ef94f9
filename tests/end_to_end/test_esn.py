"""The states of `squarc simulate`, against the network of protocol.py."""

import numpy as np
import protocol
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import simulate

SIGNAL = np.random.default_rng(0).uniform(-1, 1, 200)
ACTIVATIONS = {
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "relu": lambda x: np.maximum(x, 0),
    "identity": lambda x: x,
}


def draw(nodes, density=1.0, inputs=1):
    """The weights, input weights and bias of a stable network."""
    rng = np.random.default_rng(nodes)
    w = rng.uniform(-1, 1, (nodes, nodes)) * (rng.random((nodes, nodes)) < density)
    return 0.9 * w / max(np.linalg.norm(w, 2), 1), rng.uniform(-1, 1, (nodes, inputs)), rng.uniform(-1, 1, nodes)


def network(w, w_in, bias, leak=0.7, **options):
    arrays = {"weights": w.tolist(), "input_weights": w_in.tolist(), "bias": bias.tolist()}
    return {"type": "esn", "nodes": len(w), **arrays, "leak_rate": leak, **options}


def assert_follows(states, w, w_in, bias, leak=0.7, signal=SIGNAL):
    assert_allclose(states, protocol.esn(w, w_in[:, 0], bias, leak)(signal), rtol=0, atol=1e-9)


def test_one_node_has_nothing_hidden(tmp_path):
    node = {"type": "esn", "nodes": 1, "weights": [[0]], "input_weights": [[1]], "bias": [0], "leak_rate": 1}
    assert simulate(tmp_path, node, [0.5]).item() == pytest.approx(0.462117, abs=1e-6)


@pytest.mark.parametrize("nodes", [1, 2, 3, 7, 8, 25, 33, 50, 100, 131, 200])
@pytest.mark.parametrize(
    ("density", "stored"), [(1, np.float64), (1, np.float32), (0.3, np.float32), (0.02, np.float64)]
)
def test_states_match_the_reference(tmp_path, nodes, density, stored):
    w, w_in, bias = draw(nodes, density)
    w = w.astype(stored).astype(float)
    assert_follows(simulate(tmp_path, network(w, w_in, bias), SIGNAL), w, w_in, bias)


@pytest.mark.parametrize("leak", [0, 0.01, 1])
def test_a_long_input_is_one_series(tmp_path, leak):
    signal = np.random.default_rng(1).uniform(-1, 1, 2500)
    arrays = draw(5)
    assert_follows(simulate(tmp_path, network(*arrays, leak), signal), *arrays, leak, signal)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("inputs", "density"), [(1, 1), (3, 1), (2, 0.02)])
def test_each_activation_with_several_inputs(tmp_path, activation, inputs, density):
    w, w_in, bias = draw(37, density, inputs)
    signal = np.random.default_rng(2).uniform(-1, 1, (100, inputs))
    expected = [np.zeros(37)]
    for u in signal:
        expected.append(0.3 * expected[-1] + 0.7 * ACTIVATIONS[activation](w @ expected[-1] + w_in @ u + bias))
    states = simulate(tmp_path, network(w, w_in, bias, activation=activation, inputs=inputs), signal)
    assert_allclose(states, expected[1:], rtol=0, atol=1e-9)


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 30, 1e6])
def test_tiny_and_saturating_drives_keep_their_precision(tmp_path, scale):
    _, w_in, _ = draw(9)
    states = simulate(tmp_path, network(np.zeros((9, 9)), w_in, np.zeros(9), 1, input_scale=scale), SIGNAL)
    assert_allclose(states, np.tanh(scale * np.outer(SIGNAL, w_in)), rtol=1e-9)


def test_scales_multiply_their_arrays(tmp_path):
    w, w_in, bias = draw(12)
    scaled = network(w, w_in, bias, weight_scale=0.5, input_scale=-0.3)
    assert_follows(simulate(tmp_path, scaled, SIGNAL), 0.5 * w, -0.3 * w_in, -0.3 * bias)
    assert_follows(simulate(tmp_path, scaled | {"bias_scale": 2}, SIGNAL), 0.5 * w, -0.3 * w_in, 2 * bias)


@pytest.mark.parametrize("radius", [0, 0.8])
@pytest.mark.parametrize("density", [1, 0.05])
def test_spectral_radius_rescales_the_weights(tmp_path, radius, density):
    w, w_in, bias = draw(40, density)
    states = simulate(tmp_path, network(w, w_in, bias, spectral_radius=radius), SIGNAL)
    assert_follows(states, w * radius / np.abs(np.linalg.eigvals(w)).max(), w_in, bias)


@pytest.mark.parametrize("w", [np.zeros((6, 6)), np.eye(6, k=-1)], ids=["no links", "no loops"])
def test_weights_whose_own_radius_is_zero_stay_finite(tmp_path, w):
    _, w_in, bias = draw(6)
    assert_follows(simulate(tmp_path, network(w, w_in, bias, spectral_radius=0.9), SIGNAL), 0.9 * w, w_in, bias)


def test_density_switches_weights_on_in_a_fixed_order(tmp_path):
    def links(density):
        """With an identity for input weights, a pulse on input j shows column j of the weights one step later."""
        linear = network(np.ones((10, 10)), np.eye(10), np.zeros(10), 1, activation="identity", inputs=10)
        pulses = [[pulse, np.zeros(10)] for pulse in np.eye(10)]
        return np.array([simulate(tmp_path, linear | {"density": density}, pulse)[1] for pulse in pulses])

    few, more = links(0.1), links(0.6)
    assert (few.sum(), more.sum()) == (10, 60)
    assert (few <= more).all()


def test_only_the_observed_nodes_are_outputs(tmp_path):
    whole = network(*draw(11))
    assert_array_equal(simulate(tmp_path, whole | {"observed": 4}, SIGNAL), simulate(tmp_path, whole, SIGNAL)[:, :4])


def test_the_seed_draws_what_the_file_leaves_free(tmp_path):
    first, again, other = (simulate(tmp_path, {"type": "esn", "nodes": 9}, SIGNAL, "--seed", s) for s in (4, 4, 5))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize(("kind", "deviation"), [("measurement_noise", 0.1), ("state_noise", 0.1 / np.sqrt(0.75))])
def test_noise_has_its_size_and_repeats_only_by_seed(tmp_path, kind, deviation):
    """Each step keeps half the state, so state noise adds up to a variance of 1 / (1 - 0.25) times its own."""
    silent = network(np.zeros((8, 8)), np.zeros((8, 1)), np.zeros(8), 0.5, **{kind: 0.1})
    first, again, other = (simulate(tmp_path, silent, np.zeros(2500), "--seed", seed) for seed in (1, 1, 2))
    assert first.std() == pytest.approx(deviation, rel=0.04)
    assert_array_equal(first, again)
    assert np.unique([first, other]).size == 2 * first.size


def test_delay_taps_give_the_delayed_input_exactly(tmp_path):
    states = simulate(tmp_path, {"type": "delay_taps", "first": 0, "last": 3}, SIGNAL)
    assert_array_equal(states.T, [np.r_[np.zeros(delay), SIGNAL][: len(SIGNAL)] for delay in range(4)])
