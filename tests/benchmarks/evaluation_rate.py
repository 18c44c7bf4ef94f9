"""Evaluations per second of a whole `squarc run`, beside NumPy and the peers that are installed.

Every contender measures the same three metrics with the same probes' lengths. Peers supply the states, and protocol.py
analyses them. One-thread figures are taken with the whole process held to one core. Contenders take turns within
each round, and the median over rounds is reported.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # read when NumPy loads
sys.path.insert(0, str(ROOT / "tests/reference"))

import numpy as np  # noqa: E402
import protocol  # noqa: E402

CORES = sorted(os.sched_getaffinity(0))
LEAK = 0.5
Timers = dict[str, Callable[[], float]]


def numpy_network(nodes: int) -> protocol.Reservoir:
    random = np.random.default_rng(1)
    weights = random.uniform(-1, 1, (nodes, nodes)) * 1.5 / np.sqrt(nodes)
    return protocol.esn(weights, random.uniform(-1, 1, nodes), random.uniform(-1, 1, nodes), LEAK)


def reservoirpy_network(nodes: int) -> protocol.Reservoir:
    from reservoirpy.nodes import Reservoir

    node = Reservoir(nodes, lr=LEAK, sr=0.9, rc_connectivity=1.0, input_connectivity=1.0, seed=1)
    node.run(np.zeros((1, 1)))

    def run(signal: protocol.Matrix) -> protocol.Matrix:
        node.reset()
        return np.asarray(node.run(signal[:, None]))

    return run


def rclib_network(nodes: int) -> protocol.Reservoir:
    # Its public models return only predictions, so the states come from its compiled reservoir, a call for each step.
    from rclib._rclib import RandomSparseReservoir

    reservoir = RandomSparseReservoir(nodes, 0.9, 1.0, LEAK, 1.0, True)

    def run(signal: protocol.Matrix) -> protocol.Matrix:
        reservoir.resetState()
        states = np.empty((len(signal), nodes))
        for step, value in enumerate(signal.reshape(-1, 1, 1)):
            states[step] = reservoir.advance(value)
        return states

    return run


def python_seconds(evaluate: Callable[[int], object]) -> float:
    """For one evaluation, which takes a seed. Making the network is not counted, though squarc pays for it."""
    os.sched_setaffinity(0, CORES[:1])
    evaluate(0)
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < 1:
        evaluate(count)
        count += 1
    return (time.perf_counter() - start) / count


def squarc_seconds(substrate: dict[str, object], threads: int, evaluations: int, runs: int, **more: object) -> float:
    """For one evaluation, with start-up, search, storage and report."""
    os.sched_setaffinity(0, CORES[:threads])
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:  # /tmp may be in memory
        pipeline = {"substrates": {"esn": substrate}, "exploration": {"evaluations": evaluations, "runs": runs}}
        Path(folder, "pipeline.json").write_text(json.dumps(pipeline | more))
        command = [str(ROOT / "build/bin/squarc"), "run", "pipeline.json", "--out", "study", f"--threads={threads}"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) / (evaluations * runs)


def contenders(nodes: int, evaluations: int, runs: int) -> Timers:
    peers = {"NumPy": numpy_network, "ReservoirPy": reservoirpy_network, "rclib": rclib_network}
    timers: Timers = {
        name: partial(python_seconds, partial(protocol.behaviour, make(nodes), nodes))
        for name, make in peers.items()
        if importlib.util.find_spec(name.lower())
    }
    network: dict[str, object] = {"type": "esn", "nodes": nodes}
    timers["squarc"] = partial(squarc_seconds, network, 1, evaluations, runs)
    timers["squarc, dense"] = partial(squarc_seconds, network | {"density": 1}, 1, evaluations, runs)
    if len(CORES) > 1:
        timers["squarc, 2 threads"] = partial(squarc_seconds, network, 2, evaluations, runs)
    return timers


def compare(
    make_timers: Callable[[int, int, int], Timers], baseline: str, about: str, sizes: list[int], evaluations: int
) -> None:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--nodes", type=int, nargs="+", default=sizes)
    parser.add_argument("--evaluations", type=int, default=evaluations)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"| nodes | contender | ms an evaluation | times {baseline}'s rate |\n|---|---|---|---|")
    for nodes in options.nodes:
        timers = make_timers(nodes, options.evaluations, options.runs)
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(options.rounds)]
        seconds = {name: statistics.median(times[name] for times in rounds) for name in timers}
        for name, each in seconds.items():
            print(f"| {nodes} | {name} | {each * 1e3:.3f} | {seconds[baseline] / each:.1f} |", flush=True)


if __name__ == "__main__":
    compare(contenders, "NumPy", __doc__, [25, 50, 100, 200], 2200)
