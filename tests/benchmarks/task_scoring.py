"""NARMA-10 scores per second of a whole `squarc run`, beside ReservoirPy, each held to one core.

Every contender plays 8,100 rows through a dense network, tries the same 26 ridge penalties, and takes the test error of
the best. ReservoirPy fits its Ridge node once for each penalty; a second contender gives its states to one NumPy SVD
instead. squarc's time also holds its search, a kernel rank for each network, storage and the report.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from evaluation_rate import Timers, compare, python_seconds, reservoirpy_network, squarc_seconds

# isort: split
# NumPy loads only now, after the import above has limited its threads.
import numpy as np
import protocol
from protocol import Matrix

TRAIN, VALIDATION, TEST = slice(100, 2100), slice(2100, 5100), slice(5100, 8100)
PENALTIES = np.logspace(-24, 1, 26) * 2000
Fits = Callable[[Matrix, Matrix], Iterator[Matrix]]  # from centred states and targets to weights


def reservoirpy_fits(states: Matrix, targets: Matrix) -> Iterator[Matrix]:
    from reservoirpy.nodes import Ridge

    for penalty in PENALTIES:
        with suppress(np.linalg.LinAlgError), warnings.catch_warnings(action="ignore"):  # at the least penalties
            yield Ridge(ridge=penalty, fit_bias=False).fit(states, targets[:, None]).Wout[:, 0]


def svd_fits(states: Matrix, targets: Matrix) -> Iterator[Matrix]:
    left, values, right = np.linalg.svd(states, full_matrices=False)
    yield from (values / (values**2 + PENALTIES[:, None]) * (targets @ left)) @ right


def scorer(nodes: int, fits: Fits) -> Callable[[int], float]:
    network = reservoirpy_network(nodes)
    u = np.random.default_rng(1).uniform(0, 0.5, TEST.stop)
    y = protocol.narma(u, 10)
    assert y.max() < 2, "this sequence diverges"
    y -= y[TRAIN].mean()

    def score(_seed: int) -> float:
        states = network(4 * u - 1)
        states = (states - states[TRAIN].mean(0)) / states[TRAIN].std(0)
        weights = np.column_stack(list(fits(states[TRAIN], y[TRAIN])))
        best = np.argmin(((states[VALIDATION] @ weights - y[VALIDATION, None]) ** 2).sum(0))
        return float(np.mean((states[TEST] @ weights[:, best] - y[TEST]) ** 2) / y[TEST].var())

    return score


def contenders(nodes: int, evaluations: int, runs: int) -> Timers:
    network: dict[str, object] = {"type": "esn", "nodes": nodes, "density": 1, "input_density": 1}
    levels = {"definition": {"metrics": ["kernel_rank"]}, "tasks": {"narma10": "narma"}}
    return {
        "ReservoirPy": partial(python_seconds, scorer(nodes, reservoirpy_fits)),
        "ReservoirPy, one SVD": partial(python_seconds, scorer(nodes, svd_fits)),
        "squarc": partial(squarc_seconds, network, 1, evaluations, runs, **levels),
    }


if __name__ == "__main__":
    compare(contenders, "ReservoirPy", __doc__, [100], 500)
