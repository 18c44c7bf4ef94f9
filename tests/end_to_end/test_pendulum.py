"""The pendulum's motion and its regulator against Newton's laws and an algebraic solution of Riccati's equation."""

from itertools import product

import numpy as np
import pytest
from support import refusal, run_study, summary, write_json
from task_driver import drive

ROWS = {"train": 400, "validation": 100, "test": 100}
GRAVITY, PERIOD = 9.81, 0.01
# Vibe's tables B.1 and B.2: mass, length, whole ranges of the test angle and position, seconds
TABLES = {1: (0.1, 3, np.pi / 3, 1, 10), 2: (0.05, 1.5, np.pi / 128, 0.01, 5), 3: (0.03, 1, np.pi / 256, 0.01, 5)}
FEEBLE = {"type": "ridge", "min_ridge": 20, "max_ridge": 20}


def control(links, readout="ridge", **parameters):
    """The task with its own inputs as states. Adds the states and forces of the trial that it draws."""
    seen = drive(task={"type": "pendulum", "links": links} | ROWS | parameters, seed=1, readout=readout)
    seen.states = np.array([getattr(seen, f"drawn_{name}")[0] for name in seen.columns]).T
    seen.forces = seen.drawn_force[0]
    seen.peaks = np.array(list(seen.columns.values()))[:, 1]
    return seen


def rates_by_newton(state, force):
    """Solves for each link's tension, which pulls on the masses at its ends and keeps its length."""
    (_, *angles), (_, *spins) = np.split(state, 2)
    mass, length, *_ = TABLES[links := len(angles)]
    along = np.c_[np.sin(angles), np.cos(angles)]

    def accelerations(tensions):
        pulls = np.r_[[[0, 0]], tensions[:, None] * along, [[0, 0]]]
        result = np.diff(pulls, axis=0) / mass - [0, GRAVITY]
        result[0] = [result[0, 0] + force / mass, 0]
        return result

    def stretch(tensions):
        return (np.diff(accelerations(tensions), axis=0) * along).sum(1) + length * np.square(spins)

    slack = stretch(np.zeros(links))
    found = accelerations(np.linalg.solve(np.array([stretch(unit) - slack for unit in np.eye(links)]).T, -slack))
    turning = (np.diff(found, axis=0) * np.c_[np.cos(angles), -np.sin(angles)]).sum(1) / length
    return np.r_[state[links + 1 :], found[0, 0], turning]


def advance(state, force, steps=8):
    h = PERIOD / steps
    for _ in range(steps):
        a = rates_by_newton(state, force)
        b = rates_by_newton(state + h / 2 * a, force)
        c = rates_by_newton(state + h / 2 * b, force)
        state = state + h / 6 * (a + 2 * b + 2 * c + rates_by_newton(state + h * c, force))
    return state


def energy(state):
    (_, *angles), (speed, *spins) = np.split(state, 2)
    mass, length, *_ = TABLES[len(angles)]
    across = speed + length * np.cumsum(np.cos(angles) * spins)
    down = length * np.cumsum(np.sin(angles) * spins)
    return mass * ((speed**2 + across @ across + down @ down) / 2 + GRAVITY * length * np.cumsum(np.cos(angles)).sum())


@pytest.mark.parametrize("links", TABLES)
def test_a_fall_follows_newton_and_gains_only_the_work_of_the_force(links):
    seen = control(links, FEEBLE, test_angle=0.3)
    assert seen.balanced == 0
    assert 1.3 < np.abs(seen.states[-1, 1 : links + 1]).max() < np.pi / 2
    assert np.abs(seen.forces).max() > 0.01
    following = [advance(state, force) for state, force in zip(seen.states[:-1], seen.forces, strict=False)]
    assert seen.states[1:] == pytest.approx(np.array(following), abs=1e-4)
    energies = np.array([energy(state) for state in seen.states])
    work = np.cumsum(seen.forces[:-1] * np.diff(seen.states[:, 0]))
    assert energies[1:] - work == pytest.approx(energies[0], rel=1e-5)


@pytest.mark.parametrize("links", TABLES)
@pytest.mark.parametrize("force_cost", [1, 30])
def test_the_teacher_solves_riccatis_equation(links, force_cost):
    size = 2 * links + 2
    a = np.array([advance(1e-7 * unit, 0) for unit in np.eye(size)]).T / 1e-7
    b = advance(np.zeros(size), 1e-7)[:, None] / 1e-7
    # The stable eigenvectors of the symplectic matrix span [I; P].
    back, push = np.linalg.inv(a).T, b @ b.T / force_cost
    values, vectors = np.linalg.eig(np.block([[a + push @ back, -push @ back], [-back, back]]))
    upper, lower = np.split(vectors[:, np.abs(values) < 1], 2)
    cost = (lower @ np.linalg.inv(upper)).real
    gains = b.T @ cost @ a / (force_cost + b.T @ cost @ b)
    seen = control(links, force_cost=force_cost)
    assert -seen.weights[:, 0] / seen.peaks == pytest.approx(gains[0], rel=1e-5)


@pytest.mark.parametrize("links", TABLES)
def test_a_perfect_imitation_balances_from_vibes_conditions(links):
    *_, angle, position, seconds = TABLES[links]
    seen = control(links)
    assert seen.states[0] == pytest.approx([position / 2] + [angle / 2] * links + [0] * (links + 1))
    assert len(seen.states) == seconds / PERIOD + 1
    assert np.abs(seen.states[-1, 1 : links + 1]).max() < 0.1 * angle
    assert (seen.balanced, seen.seconds_upright) == (1, seconds)


def test_every_combination_of_signs_is_a_trial():
    seen = control(2, test_angle=0.3, duration=1)

    def seconds_upright(signs):
        state = np.r_[np.multiply(signs, [0.005, 0.3, 0.3]), 0, 0, 0]
        for step in range(100):
            state = advance(state, np.clip(state / seen.peaks, -1, 1) @ seen.weights[:, 0] + seen.intercepts[0], 2)
            if np.abs(state[1:3]).max() >= np.pi / 2:
                return step * PERIOD
        return 1

    seconds = np.array([seconds_upright(signs) for signs in product([-1, 1], repeat=3)])
    assert 0 < seen.balanced == np.mean(seconds == 1) < 1
    assert seen.seconds_upright == pytest.approx(seconds.mean())


def test_nothing_depends_on_the_test_rows_or_trials():
    one, other = control(2, FEEBLE), control(2, FEEBLE, test=300, test_angle=0.2, duration=1)
    assert np.array_equal(one.weights, other.weights)
    assert one.errors[0] == other.errors[0]
    assert one.errors[1] != other.errors[1]


def test_thinning_drops_rows_near_balance():
    assert np.median(np.abs(control(1).train)) > 2 * np.median(np.abs(control(1, keep=1000).train))


def test_a_teacher_that_cannot_balance_is_refused(tmp_path):
    task = {"type": "pendulum", "links": 3, "train_angle": 1.5, "period": 0.2}
    pipeline = {"substrates": {"network": "esn"}, "tasks": {"hopeless": task}}
    assert "balances almost no trial" in refusal("validate", write_json(tmp_path / "pipeline.json", pipeline))


def test_spin_ice_balances_one_pendulum(tmp_path):
    ice = {"type": "spin_ice", "input": "binary", "H": 0.078, "alpha": 0.00102, "phi0": 7, "phi": 97, "timesteps": 4}
    ring = {"type": "feedback", "merge": "and", "inputs": 4, "bits": 3, "shuffle": False, "interleave": False}
    pipeline = {
        "substrates": {"ice": ring | {"reservoir": ice}, "dead": ring | {"reservoir": ice | {"H": 0}}},
        "tasks": {"pendulum": {"type": "pendulum", "train": 2000, "validation": 500, "test": 100}},
        "definition": {"metrics": [{"type": "kernel_rank", "rows_per_channel": 0}]},
    }
    scores = summary(run_study(tmp_path, pipeline))["tasks"][0]["substrates"]
    assert {score["substrate"]: score["best"]["extras"]["balanced"] for score in scores} == {"ice": 1, "dead": 0}
