"""Errors of echo state networks evolved for a task, beside Dale's.

Each run's winner is its candidate with the lowest validation error; its test error played no part in the choice.
"""

import argparse
import csv
import io
import json
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / "build/bin/squarc")


@dataclass(frozen=True)
class Case:
    task: str
    nodes: int
    evaluations: int
    dale: str
    is_classification: bool = False


CASES = {
    "narma100": Case("narma", 100, 2000, "0.0191 (validation)"),
    "narma200": Case("narma", 200, 2000, "0.0066 (validation)"),
    "santa_fe": Case("santa_fe", 50, 750, "0.009 (test)"),
    "iris": Case("iris", 50, 750, "0.92 (test)", is_classification=True),
}


def winners(case: Case, search: str, runs: int, seed: int) -> list[tuple[float, float]]:
    """The validation and test error of each run's winner."""
    pipeline = {
        "seed": seed,
        "substrates": {"esn": {"type": "esn", "nodes": case.nodes}},
        "tasks": {"task": case.task},
        "exploration": {"objective": "task", "search": search, "evaluations": case.evaluations, "runs": runs},
    }
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:  # /tmp may be in memory
        Path(folder, "pipeline.json").write_text(json.dumps(pipeline))
        command = [PROGRAM, "run", "pipeline.json", "--out", "study"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        table = subprocess.check_output([PROGRAM, "export", "study"], cwd=folder, text=True)
    scores: list[list[tuple[float, float]]] = [[] for _ in range(runs)]
    for row in csv.DictReader(io.StringIO(table)):
        if row["task.validation"]:
            scores[int(row["run"])].append((float(row["task.validation"]), float(row["task.test"])))
    return [min(run, key=lambda score: score[0]) for run in scores]  # the key keeps test errors from breaking ties


def summarise(case: Case, errors: tuple[float, ...]) -> str:
    values = [1 - error for error in errors] if case.is_classification else errors
    centre = statistics.mean(values) if case.is_classification else statistics.median(values)
    return f"{centre:.4f} ({min(values):.4f} to {max(values):.4f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--searches", nargs="+", default=["climb"])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| task | nodes | evaluations | search | figure | validation | test | Dale |\n" + "|---" * 8 + "|")
    for case in map(CASES.__getitem__, options.cases):
        for search in options.searches:
            validation, test = zip(*winners(case, search, options.runs, options.seed), strict=True)
            figure = "mean accuracy" if case.is_classification else "median NMSE"
            cells = [case.task, case.nodes, case.evaluations, search, figure]
            cells += [summarise(case, validation), summarise(case, test), case.dale]
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
