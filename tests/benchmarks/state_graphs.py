"""CPU time and memory for a state graph of over 100,000 states, and the surrogate's speed-up.

Each figure is of a whole `squarc` command on one thread. The surrogate and its child are scored on the same candidate,
and their exports must be equal.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/squarc"
VIBE = {"type": "spin_ice", "size": 10, "alpha": 0.00102, "H": 0.078, "phi0": 7, "phi": 97, "input": "binary"}
STREAMS = {"type": "kernel_rank", "method": "streams", "min_rows": 250, "stream_steps": 1000}


def squarc(*arguments: object) -> tuple[str, float, float]:
    """Its output, its CPU seconds, and its peak memory in MiB."""
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"squarc {arguments[0]} failed.")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def map_states(folder: Path, substrate: object) -> tuple[int, float, float]:
    """The number of states, the CPU seconds and the peak memory."""
    (folder / "ice.json").write_text(json.dumps(substrate))
    output, seconds, memory = squarc("graph", folder / "ice.json")
    return int(output.split()[1]), seconds, memory


def drive(study: Path, substrate: object) -> tuple[str, float]:
    """The export and CPU seconds of one candidate: 250,000 random bits, and the same again for its pictures."""
    pipeline = {"substrates": {"ice": substrate}, "definition": {"metrics": [STREAMS]}, "exploration": {"runs": 1}}
    study.with_suffix(".json").write_text(json.dumps(pipeline))
    _, seconds, _ = squarc("run", study.with_suffix(".json"), "--out", study, "--threads", 1)
    return squarc("export", study)[0], seconds


def compare(folder: Path, size: int, seed: int) -> None:
    ice = VIBE | {"size": size, "seed": seed}
    states, seconds, memory = map_states(folder, ice)
    expected, plain = drive(folder / "plain", ice)
    found, remembered = drive(folder / "surrogate", {"type": "surrogate", "substrate": ice})
    if found != expected:
        raise SystemExit("The surrogate differs from its child.")
    graph = f"{2 * size * (size + 1)} | {seed} | {states:,} | {seconds:.2f} | {memory:.0f}"
    print(f"| {graph} | {plain:.2f} | {remembered:.2f} | {plain / remembered:.1f} |", flush=True)


if __name__ == "__main__":
    print("| magnets | seed | states | graph, s | peak MiB | ice, s | surrogate, s | times faster |")
    print("|---" * 8 + "|")
    for size, seed in [(7, 2), (10, 7), (10, 5)]:
        with tempfile.TemporaryDirectory() as name:
            compare(Path(name), size, seed)
