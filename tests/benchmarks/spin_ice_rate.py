"""Time for one input bit of spin ice, beside flatspin, and the cost of a flip as the array grows.

Both simulate the settings of tests/reference/spin_ice/pinwheel_diamond_10.json. flatspin runs on OpenCL with every
core. squarc is a whole `squarc simulate` on one core, with start-up and CSV output, on a longer series that begins with
flatspin's bits. The spins after each of those must be equal. They take turns, and the median over rounds is reported.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from flatspin.model import PinwheelSpinIceDiamond
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
CORES = sorted(os.sched_getaffinity(0))
SETTINGS = json.loads((ROOT / "tests/reference/spin_ice/pinwheel_diamond_10.json").read_text())["substrate"]

Array = NDArray[np.float64]


def substrate_of_size(size: int) -> dict[str, Any]:
    if size == SETTINGS["size"]:
        return dict(SETTINGS)
    thresholds = np.random.default_rng(1).normal(0.2, 0.01, 2 * size * (size + 1))
    return dict(SETTINGS, size=size, thresholds=thresholds.tolist())


def run_flatspin(substrate: dict[str, Any], bits: Array) -> tuple[float, Array, float]:
    """Seconds for a bit, the spins, and flips for a bit. Building the model and its OpenCL kernels is not counted."""
    size, steps = substrate["size"], substrate["timesteps"]
    model = PinwheelSpinIceDiamond(
        size=(size, size), alpha=substrate["alpha"], neighbor_distance=substrate["neighbor_distance"], use_opencl=True
    )
    model.set_threshold(np.array(substrate["thresholds"]))
    model.flippable()
    wave = substrate["H"] * np.interp(np.arange(steps) / steps, [0, 0.25, 0.75, 1], [0, 1, -1, 0])
    spins, flips = [], 0
    start = time.perf_counter()
    for bit in bits:
        angle = np.radians(substrate["phi"] if bit > 0 else substrate["phi0"])
        for amplitude in wave:
            model.set_h_ext(amplitude * np.array([np.cos(angle), np.sin(angle)]))
            flips += model.relax()
        spins.append(model.spin.copy())
    return (time.perf_counter() - start) / len(bits), np.array(spins), flips / len(bits)


def run_squarc(substrate: dict[str, Any], bits: Array, kept: int) -> tuple[float, Array]:
    """Seconds for a bit, and the spins after the first `kept` bits."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ice.json").write_text(json.dumps(substrate))
        np.savetxt(Path(folder, "bits.csv"), bits, "%d", header="bit", comments="")
        command = ["taskset", "-c", str(CORES[0]), str(ROOT / "build/bin/squarc"), "simulate", "ice.json"]
        with Path(folder, "spins.csv").open("w") as output:
            start = time.perf_counter()
            subprocess.run([*command, "--input", "bits.csv"], cwd=folder, check=True, stdout=output)
            seconds = time.perf_counter() - start
        return seconds / len(bits), np.loadtxt(output.name, delimiter=",", skiprows=1, max_rows=kept)


def compare(size: int, shared_bits: int, rounds: int) -> None:
    substrate = substrate_of_size(size)
    bits = np.random.default_rng(2).choice([-1.0, 1.0], 300 * shared_bits)
    theirs, ours = [], []
    for _ in range(rounds):
        their_seconds, their_spins, flips = run_flatspin(substrate, bits[:shared_bits])
        our_seconds, our_spins = run_squarc(substrate, bits, shared_bits)
        if not np.array_equal(their_spins, our_spins):
            raise SystemExit(f"The spins differ at size {size}.")
        theirs.append(their_seconds)
        ours.append(our_seconds)
    peer, own = statistics.median(theirs), statistics.median(ours)
    print(f"| {our_spins.shape[1]} | {flips:.0f} | {peer * 1e3:.1f} | {own * 1e3:.4f} | {peer / own:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10, 20], help="beside flatspin")
    parser.add_argument("--scale-sizes", type=int, nargs="*", default=[10, 20, 70, 224], help="of squarc alone")
    parser.add_argument("--bits", type=int, default=60, help="that flatspin simulates")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| magnets | flips a bit | flatspin, ms a bit | squarc, ms a bit | times faster |\n|---|---|---|---|---|")
    for size in options.sizes:
        compare(size, options.bits, options.rounds)
    print(
        "\n| magnets | disorder | flips a bit | ns a flip | s to set up | peak MiB |\n|---|---|---|---|---|---|",
        flush=True,
    )
    for disorder in ("0.05", "0"):
        for size in options.scale_sizes:
            subprocess.run([ROOT / "build/tests/benchmarks/spin_ice_scale", str(size), disorder], check=True)


if __name__ == "__main__":
    main()
