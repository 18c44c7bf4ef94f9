"""The circuit solver against ngspice and against closed forms."""

import numpy as np
import pytest
from circuits import GROUND, Play, random_play

TOLERANCE = random_play(0, 1, size=12).tolerance  # the default


def resistor(one, other, ohms):
    return {"from": one, "to": other, "linear": 1 / ohms, "quadratic": 0, "cubic": 0}


def diode(anode, cathode, saturation=1e-14, thermal=0.026, resistance=100):
    return {"from": anode, "to": cathode, "saturation": saturation, "thermal": thermal, "resistance": resistance}


def driven_at_node_0(capacitances, junctions, diodes=(), steps=25):
    circuit = {"capacitances": [1e-12, *capacitances], "junctions": junctions, "diodes": list(diodes)}
    volts = np.r_[5, -5, 5, np.random.default_rng(1).uniform(-5, 5, steps - 3)][:, None]
    return Play(circuit, ["driven"] + ["read"] * len(capacitances), volts, 1e-3, TOLERANCE)


def random_network(seed):
    """Diodes and resistors between any nodes, with time constants from far below a step to far above."""
    random = np.random.default_rng(seed)
    pairs = [(node, int(random.integers(node))) for node in range(1, 8) for _ in range(2)]
    junctions = [resistor(*pair, 10 ** random.uniform(3, 6)) for pair in pairs[::2]]
    diodes = [diode(*pair[:: random.choice([-1, 1])], resistance=10 ** random.uniform(2, 4)) for pair in pairs[1::2]]
    return driven_at_node_0(list(10 ** random.uniform(-10, -6, 7)), [*junctions, resistor(7, GROUND, 1e4)], diodes)


PLAYS = {
    "peak detector": lambda: driven_at_node_0([1e-6], [resistor(1, GROUND, 1e4)], [diode(0, 1)]),
    "LED clipper": lambda: driven_at_node_0(
        [5e-11], [resistor(0, 1, 1e4)], [diode(1, GROUND, 1e-18, 0.052, 1000), diode(GROUND, 1)]
    ),
    "RC ladder": lambda: driven_at_node_0([1e-9, 1e-8, 1e-7, 1e-6], [resistor(n, n + 1, 3e3) for n in range(4)]),
    **{f"network {seed}": lambda seed=seed: random_network(seed) for seed in range(4)},
    "default cnt": lambda: random_play(1, 10),
    "dense cnt": lambda: random_play(2, 10, size=16, concentration=3),
    "resistor": lambda: random_play(3, 10, size=12, material="resistor"),
    "short": lambda: random_play(4, 10, size=12, material="short"),
}


@pytest.mark.parametrize("name", PLAYS)
def test_it_agrees_with_ngspice_within_a_millivolt(name):
    play = PLAYS[name]()
    ours, theirs = play.by_squarc()[0], play.by_ngspice()[0]
    assert np.ptp(theirs, axis=0).max() > 0.1
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-3)


@pytest.mark.parametrize("tolerance", [TOLERANCE, 1e-8])
@pytest.mark.parametrize("time_constant", 10.0 ** np.arange(-9, 0))
def test_a_capacitor_charges_exponentially(time_constant, tolerance):
    play = driven_at_node_0([time_constant / 1e3], [resistor(0, 1, 1e3)])
    play.tolerance = tolerance
    expected = [0]
    for [volts] in play.volts:
        expected.append(volts + (expected[-1] - volts) * np.exp(-play.seconds / time_constant))
    np.testing.assert_allclose(play.by_squarc()[0][:, 0], expected[1:], rtol=0, atol=2 * tolerance)
