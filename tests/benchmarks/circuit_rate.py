"""CPU time for one step of the default cnt network, beside ngspice, and the time of a default run on two threads.

Both solvers are held to 1 mV of a fine ngspice solution. ngspice keeps its default tolerances, and gets the fewest
points a step that reach that; its start-up, measured on a play of one step, is not counted.
"""

import argparse
import dataclasses
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/squarc"
sys.path.insert(0, str(ROOT / "tests/reference"))
from circuits import random_play  # noqa: E402


def compare(seed: int, steps: int) -> str:
    play = random_play(seed, steps)
    truth, _ = play.by_ngspice()
    ours, our_seconds = play.by_squarc()
    for points in (5, 10, 20, 30, 50, 100, 200):
        theirs, their_seconds = play.by_ngspice(points, options="")
        if np.abs(theirs - truth).max() < 1e-3:
            break
    their_seconds -= dataclasses.replace(play, volts=play.volts[:1]).by_ngspice(points, options="")[1]
    our_step, their_step = our_seconds / steps, their_seconds / (steps - 1)
    our_error, their_error = (1e3 * np.abs(volts - truth).max() for volts in (ours, theirs))
    return (
        f"| {seed} | {1e6 * their_step:,.0f} | {their_error:.2f} | {1e6 * our_step:.0f} | {our_error:.2f} "
        f"| {their_step / our_step:.0f} |"
    )


def time_run(evaluations: int) -> str:
    pipeline = {"substrates": {"cnt": "electrode_model"}, "exploration": {"evaluations": evaluations, "runs": 1}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cnt.json").write_text(json.dumps(pipeline))
        start, cpu_before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([PROGRAM, "run", "cnt.json", "--out", "study", "--threads", "2"], cwd=folder, check=True)
        cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - cpu_before
        return f"{evaluations} evaluations on two threads: {time.perf_counter() - start:.0f} s, {cpu:.0f} s of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--evaluations", type=int, default=2200, help="0 skips the run")
    arguments = parser.parse_args()
    print("| configuration | ngspice, µs a step | its error, mV | squarc, µs a step | its error, mV | times faster |")
    print("|---|---|---|---|---|---|")
    for seed in range(3):
        print(compare(seed, arguments.steps), flush=True)
    if arguments.evaluations:
        print(time_run(arguments.evaluations))


if __name__ == "__main__":
    main()
