"""Readouts and encoders against NumPy."""

import numpy as np
import protocol
import pytest
from splitmix import SplitMix
from task_driver import drive, nmse

READOUTS = ["ridge", "pseudo_inverse", "recursive_least_squares", "adamw"]


def fit(readout, *sets):
    seen = drive(readout=readout, fits=[sets if len(sets) == 4 else sets * 2])
    return lambda states: states @ seen.weights + seen.intercepts


def numpy_ridge(states, targets, penalty):
    mean, spread = states.mean(0), states.std(0)
    left, values, right = np.linalg.svd((states - mean) / spread, full_matrices=False)
    weights = right.T * (values / (values**2 + penalty * len(states))) @ left.T @ (targets - targets.mean(0))
    return lambda new: (new - mean) / spread @ weights + targets.mean(0)


def problem(seed, rows, channels, outputs=2, noise=0.3):
    """States and targets to train on, to validate on and to test on. Channels differ in offset and unit."""
    random = np.random.default_rng(seed)
    states = random.normal(size=(3, rows, channels))
    targets = states @ random.normal(size=(channels, outputs)) / np.sqrt(channels) + 5
    targets += noise * random.normal(size=targets.shape)
    states = (states + random.uniform(-9, 9, channels)) * 10 ** random.uniform(-3, 3, channels)
    return [part for pair in zip(states, targets, strict=True) for part in pair]


SHAPES = [(300, 1, 1), (300, 7, 3), (200, 70, 2), (33, 30, 2), (32, 30, 2), (31, 30, 2), (30, 30, 1), (12, 90, 4)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("penalty", [1e-6, 0.3])
def test_a_fixed_penalty_gives_the_closed_form(shape, penalty):
    x, y, new, *_ = problem(1, *shape)
    expected = numpy_ridge(x, y, penalty)(new)
    assert fit({"type": "ridge", "min_ridge": penalty, "max_ridge": penalty}, x, y)(new) == pytest.approx(expected)
    assert fit({"type": "recursive_least_squares", "ridge": penalty}, x, y)(new) == pytest.approx(expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_pseudo_inverse_is_numpys(shape):
    x, y, new, *_ = problem(2, *shape)
    weights = np.linalg.pinv((x - x.mean(0)) / x.std(0), rcond=1e-12) @ (y - y.mean(0))
    assert fit("pseudo_inverse", x, y)(new) == pytest.approx((new - x.mean(0)) / x.std(0) @ weights + y.mean(0))


def test_forgetting_weights_the_rows():
    x, y, new, *_ = problem(3, 400, 6)
    root = np.sqrt(0.97 ** np.arange(len(x)))[::-1, None]
    weights = np.linalg.lstsq(root * np.c_[x, np.ones(len(x))], root * y)[0]
    model = fit({"type": "recursive_least_squares", "forgetting": 0.97}, x, y)
    assert model(new) == pytest.approx(new @ weights[:-1] + weights[-1])


def numpy_adamw(states, target, learning_rate=1e-4, epochs=512, batch=512, weight_decay=0.01, beta1=0.9, seed=1):
    def design(rows):
        return np.c_[(rows - states.mean(0)) / states.std(0), np.ones(len(rows))]

    x, y = design(states), (target - target.mean()) / target.std()
    weights, first, second = np.zeros((3, x.shape[1]))
    random = SplitMix(seed)
    orders = [random.permutation(len(x)) for _ in range(epochs)]
    batches = [order[start : start + batch] for order in orders for start in range(0, len(x), batch)]
    for step, rows in enumerate(batches, 1):
        gradient = np.sign(x[rows] @ weights - y[rows]) @ x[rows] / len(rows)
        first = beta1 * first + (1 - beta1) * gradient
        second = 0.999 * second + 0.001 * gradient**2
        weights[:-1] *= 1 - learning_rate * weight_decay
        weights -= learning_rate * first / (1 - beta1**step) / (np.sqrt(second / (1 - 0.999**step)) + 1e-8)
    return lambda new: design(new) @ weights * target.std() + target.mean()


@pytest.mark.parametrize(
    "settings", [{}, {"learning_rate": 0.02, "epochs": 30, "batch": 17, "weight_decay": 0.3, "beta1": 0.5, "seed": 7}]
)
def test_adamw_is_numpys(settings):
    x, y, new, *_ = problem(12, 101, 6)
    expected = np.column_stack([numpy_adamw(x, target, **settings)(new) for target in y.T])
    assert fit({"type": "adamw"} | settings, x, y)(new) == pytest.approx(expected, rel=1e-8)


def test_adamw_ignores_outliers():
    x, y, new, truth, *_ = problem(13, 400, 3, 1, noise=0)
    y[::10] += 20
    assert nmse(fit({"type": "adamw", "learning_rate": 1e-3, "batch": 100}, x, y)(new), truth) < 1e-3
    assert nmse(fit("ridge", x, y)(new), truth) > 0.5


def test_ridge_chooses_each_outputs_penalty_on_the_validation_rows():
    x, y, held_x, held_y, new, _ = problem(4, 60, 30, 3, noise=np.array([0.05, 0.7, 3]))
    models = [numpy_ridge(x, y, penalty) for penalty in np.logspace(-4, 1, 11)]
    best = np.argmin([((model(held_x) - held_y) ** 2).sum(0) for model in models], axis=0)
    assert len(set(best)) == 3
    expected = np.column_stack([models[choice](new)[:, output] for output, choice in enumerate(best)])
    readout = {"type": "ridge", "min_ridge": 1e-4, "per_decade": 2}
    assert fit(readout, x, y, held_x, held_y)(new) == pytest.approx(expected)


def test_ridge_uses_directions_that_the_gram_matrix_would_lose():
    random = np.random.default_rng(5)
    u = random.uniform(0, 0.5, 2100)
    network = protocol.esn(
        random.normal(0, 0.045, (100, 100)), random.uniform(-1e-4, 1e-4, 100), random.uniform(-0.3, 0.3, 100), 1
    )
    x, held_x = np.split(network(4 * u - 1)[100:], 2)
    y, held_y = np.split(protocol.narma(u, 10)[100:, None], 2)
    errors = [nmse(numpy_ridge(x, y, 10.0**-power)(held_x), held_y) for power in range(25)]
    assert min(errors) < 0.5 * min(errors[:16])
    assert nmse(fit("ridge", x, y, held_x, held_y)(held_x), held_y) == pytest.approx(min(errors), rel=0.01)


@pytest.mark.parametrize("readout", READOUTS)
@pytest.mark.parametrize("shape", [(80, 20), (15, 20)])
def test_repeated_and_constant_channels_change_no_prediction(readout, shape):
    x, y, held_x, held_y, new, _ = problem(6, *shape, noise=1)

    def padded(states):
        ones = np.ones(len(states))
        return np.c_[0 * ones, states[:, 3], states, 0.1 * ones, states[:, :5], -3 * states[:, 7]]

    model = fit(readout, padded(x), y, padded(held_x), held_y)
    assert model(padded(new)) == pytest.approx(fit(readout, x, y, held_x, held_y)(new), rel=1e-7)


@pytest.mark.parametrize("readout", READOUTS)
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(readout, unit):
    x, y, new, *_ = problem(7, 50, 5)
    assert fit(readout, x * unit, y)(new * unit) == pytest.approx(fit(readout, x, y)(new))


@pytest.mark.parametrize("readout", READOUTS)
def test_a_dead_device_gives_the_mean(readout):
    x, y, new, *_ = problem(8, 50, 5)
    assert fit(readout, 0 * x, y)(new) == pytest.approx(np.tile(y.mean(0), (50, 1)))


@pytest.mark.parametrize("seed", range(5))
def test_ridge_stays_sane_with_as_many_channels_as_rows(seed):
    *sets, new, truth = problem(seed, 80, 80)
    assert nmse(fit("ridge", *sets)(new), truth) < 0.6


@pytest.mark.parametrize("readout", READOUTS)
def test_a_fit_does_not_depend_on_earlier_ones(readout):
    small, large, wide = problem(9, 40, 5)[:4], problem(10, 90, 30, 3)[:4], problem(11, 12, 40)[:4]
    for earlier, last in [(large, small), (large, wide), (wide, large)]:
        fresh, used = drive(readout=readout, fits=[last]), drive(readout=readout, fits=[earlier, last])
        assert np.array_equal(fresh.weights, used.weights)


def test_serial_plays_one_value_a_step():
    rows = np.array([[0.1, -1, 0.5], [1, 0, -0.2]])
    assert np.array_equal(drive(encoder="serial", rows=rows).encoded, rows[:, :, None])


def test_projection_is_a_seeded_linear_mix_that_just_reaches_one():
    def encode(rows, **parameters):
        return drive(encoder={"type": "projection", "inputs": 3} | parameters, rows=rows).encoded[:, 0]

    weights = encode(np.eye(7))
    assert np.linalg.matrix_rank(weights) == 3
    rows = np.r_[np.sign(weights.T), np.random.default_rng(1).uniform(-1, 1, (20, 7))]
    encoded = encode(rows)
    assert encoded == pytest.approx(rows @ weights)
    assert np.diag(encoded) == pytest.approx(1)
    assert np.abs(encoded).max() <= 1
    assert not np.allclose(encode(np.eye(7), seed=2), weights)
