"""Do the state graph and the echo state buffer of a spin ice predict how well it balances pendulums? (Vibe 7 and 8)

Builds pipelines, runs them with squarc, and prints Spearman's rank correlations. Run again, it resumes.
"""

import argparse
import csv
import io
import json
import math
import random
import statistics
import subprocess
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Json = dict[str, object]
Figures = dict[str, float]

GRAPH_FIGURES = ["nodes", "edges", "components", "component_nodes", "flippable", "component_flippable"]
TRIED = 5  # Vibe tries a device's five configurations with the lowest error in closed loop
PERMUTATIONS = 2000


@dataclass
class Study:
    options: argparse.Namespace

    def devices(self) -> dict[str, Json]:
        """Vibe's table A.1, for each size and draw of the disorder."""
        ice = {"type": "spin_ice", "input": "binary", "H": 0.078, "alpha": 0.00102, "phi0": 7, "phi": 97}
        ice |= {"timesteps": 4, "disorder": self.options.disorder}
        return {
            f"size {size} draw {draw}": ice | {"size": size, "seed": draw}
            for size in self.options.sizes
            for draw in range(1, self.options.draws + 1)
        }

    def run(self, name: str, substrates: dict[str, Json], metric: Json, tasks: Json) -> dict[str, Figures]:
        """The values of each substrate; none for one that failed."""
        folder: Path = self.options.out / name
        file = folder.with_suffix(".json")
        file.write_text(json.dumps({"substrates": substrates, "definition": {"metrics": [metric]}, "tasks": tasks}))
        print(f"Running {file}", file=sys.stderr)
        subprocess.run([self.options.squarc, "run", file, "--out", folder], check=True, stdout=subprocess.DEVNULL)
        table = subprocess.check_output([self.options.squarc, "export", folder], text=True)
        return {
            row["substrate"]: {
                key: float(text) for key, text in row.items() if text and key not in ("substrate", "status")
            }
            for row in csv.DictReader(io.StringIO(table))
        }

    def graphs(self) -> dict[str, Figures]:
        return self.run("graphs", self.devices(), {"type": "state_graph", "node_limit": self.options.node_limit}, {})

    def buffers(self) -> dict[str, Figures]:
        metric: Json = {"type": "echo_state_buffer", "longest": max(self.options.bits), "each_length": True}
        metric |= {"samples": self.options.samples, "node_limit": self.options.node_limit}
        return self.run("buffers", self.devices(), metric, {})

    def scores(self, links: int) -> dict[str, Figures]:
        """By device and bits, in Vibe's architecture: feedback with an AND, and a plain tally."""
        ring = {"type": "feedback", "merge": "and", "inputs": 2 * links + 2, "shuffle": False, "interleave": False}
        substrates: dict[str, Json] = {
            f"{name} bits {bits}": ring | {"bits": bits, "reservoir": {"type": "surrogate", "substrate": device}}
            for name, device in self.devices().items()
            for bits in self.options.bits
        }
        rows = self.options.rows
        task = {"type": "pendulum", "links": links, "train": rows, "validation": rows // 4, "test": rows // 4}
        cheap = {"type": "kernel_rank", "washout": 0, "min_rows": 10, "rows_per_channel": 0}
        return self.run(f"links_{links}", substrates, cheap, {"task": task})


def ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def spearman(xs: Sequence[float], ys: Sequence[float], independent: bool) -> str:
    """For independent cases, with the share of random pairings that correlate as strongly."""
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return "constant"
    xs, ys = ranks(xs), ranks(ys)
    rho = statistics.correlation(xs, ys)
    if not independent:
        return f"{rho:+.2f}"
    draws = random.Random(1)
    chance = (statistics.correlation(xs, draws.sample(ys, len(ys))) for _ in range(PERMUTATIONS))
    as_strong = sum(abs(value) >= abs(rho) - 1e-9 for value in chance)
    return f"{rho:+.2f} (p = {(as_strong + 1) / (PERMUTATIONS + 1):.3f})"


def print_correlations(cases: Sequence[Figures], figures: Iterable[str], independent: bool) -> None:
    print(f"  {'figure':22}{'cases':>6}{'with test NMSE':>22}{'with share balanced':>22}")
    for figure in figures:
        known = [case for case in cases if figure in case]
        cells = (
            spearman([case[figure] for case in known], [case[result] for case in known], independent)
            for result in ("task.test", "task.balanced")
        )
        print(f"  {figure:22}{len(known):6}" + "".join(f"{cell:>22}" for cell in cells))


def configurations(name: str, lengths: list[int], scores: dict[str, Figures], buffer: Figures) -> list[Figures]:
    """A device's scores, each with its buffer for patterns as long as a reservoir's string."""
    cases = []
    for bits in lengths:
        case = scores[f"{name} bits {bits}"] | {"bits": bits}
        if "buffer_cycles" in buffer:
            case |= {figure: buffer[f"{figure}_{bits}"] for figure in ("buffer_cycles", "buffer_bits")}
        cases.append(case)
    return [case for case in cases if "task.test" in case]


def report(study: Study) -> None:
    graphs, buffers = study.graphs(), study.buffers()
    incomplete = sum("nodes" not in graph for graph in graphs.values())
    print(
        f"{incomplete} of {len(graphs)} graphs are incomplete. They rank highest in nodes, and have no other figures."
    )
    for links in study.options.links:
        scores = study.scores(links)
        every: list[Figures] = []
        best: list[Figures] = []
        balancing = 0
        for name, device in study.devices().items():
            cases = configurations(name, study.options.bits, scores, buffers[name])
            cases.sort(key=lambda case: case["task.validation"])
            every += cases
            size = {"size": float(str(device["size"])), "nodes": math.inf}
            best += [case | size | graphs[name] | buffers[name] for case in cases[:1]]
            balancing += any(case["task.balanced"] == 1 for case in cases[:TRIED])
        print(f"\nLinks: {links}. {balancing} devices balance every trial with one of their {TRIED} best.")
        print("Configurations, with the buffer at their own number of bits:")
        print_correlations(every, ["bits", "buffer_cycles", "buffer_bits"], independent=False)
        print("Devices, each by its configuration of lowest validation error, with the mean buffer:")
        print_correlations(best, ["size", *GRAPH_FIGURES, "buffer_cycles", "buffer_bits"], independent=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("out", type=Path, help="folder for the pipelines and their studies")
    parser.add_argument("--squarc", default="squarc", help="the program")
    parser.add_argument("--sizes", type=int, nargs="+", default=range(10, 21), help="of the ice")
    parser.add_argument("--bits", type=int, nargs="+", default=range(1, 51), help="for each reservoir")
    parser.add_argument("--links", type=int, nargs="+", default=[1, 2], help="of the pendulums")
    parser.add_argument("--disorder", type=float, default=0.05, help="of the thresholds")
    parser.add_argument("--draws", type=int, default=1, help="of the disorder, for each size")
    parser.add_argument("--rows", type=int, default=7000, help="to train on")
    parser.add_argument("--samples", type=int, default=200, help="pairs of patterns for each length of the buffer")
    parser.add_argument("--node-limit", type=int, default=100_000, help="a graph with more states is incomplete")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    try:
        report(Study(options))
    except FileNotFoundError:
        sys.exit(f"There is no program '{options.squarc}'. Give its path with --squarc.")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)  # squarc has said why


if __name__ == "__main__":
    main()
