import numpy as np
import pytest
from task_driver import play

ROWS = {"train": 600, "validation": 200, "test": 400}


def height(x, y):
    return -(np.cos((x - 0.1) * y) ** 2) - x * np.sin(3 * x + y)


def scaled_height(x, y):
    grid = height(*np.meshgrid(*[np.linspace(-3, 3, 1001)] * 2))
    return (height(x, y) - grid.min()) / np.ptp(grid)


def test_the_target_is_the_formula_scaled_to_one():
    seen = play("surface", **ROWS)
    assert seen.inputs.min(0) == pytest.approx(-1, abs=0.02)
    assert seen.inputs.max(0) == pytest.approx(1, abs=0.02)
    assert seen.targets[:, 0] == pytest.approx(scaled_height(*3 * seen.inputs[:800].T), abs=1e-4)
    x, y, drawn = seen.shaded_target
    assert np.c_[x, y] == pytest.approx(3 * seen.inputs[800:])
    assert drawn == pytest.approx(scaled_height(x, y), abs=1e-4)


def test_accuracy_is_the_share_of_test_rows_within_the_tolerance():
    states = scaled_height(*3 * play("surface", **ROWS).inputs.T)
    states[800:] += np.repeat([0.049, -0.049, 0.051, -0.051], [100, 150, 70, 80])
    seen = play("surface", states=states[:, None], **ROWS)
    assert seen.accuracy == 250 / 400
    assert seen.shaded_output[2] == pytest.approx(np.clip(states[800:], 0, 1), abs=2e-4)


def test_each_state_is_nearest_to_the_mean_of_its_category():
    states = np.random.default_rng(1).normal(size=(1200, 3))
    categories = play("surface", states=states, categories=5, **ROWS).shaded_category[2]
    means = np.array([states[800:][categories == category].mean(0) for category in range(5)])
    assert np.array_equal(categories, np.linalg.norm(states[800:, None] - means, axis=2).argmin(1))


def test_there_are_no_more_categories_than_states():
    quadrants = np.sign(play("surface", **ROWS).inputs)
    x, y, categories = play("surface", states=quadrants, **ROWS).shaded_category
    assert len(set(categories)) == len(set(zip(x > 0, y > 0, categories, strict=True))) == 4
