"""Runs clang-tidy on every compiled source, but not again on one that passed with the same content and includes."""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
PASSED = BUILD / "tidy-passed"
# The build's flags are GCC's, and clang sees deprecated names inside libstdc++ 12 and Boost.
FLAGS = ["-Wno-unknown-warning-option", "-Wno-deprecated-declarations"]
TIDY = ["clang-tidy-19", "--quiet", "-p", str(BUILD), *(f"--extra-arg={flag}" for flag in FLAGS)]


@cache
def digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def inputs(entry: dict[str, str]) -> list[Path]:
    """The source, all that it includes, and the settings that apply to it."""
    words = entry["command"].split()
    target = words[words.index("-o") + 1]
    listing = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps", target], text=True)
    included = [BUILD / line.strip() for line in listing.splitlines() if line.startswith(" ")]
    settings = [folder / ".clang-tidy" for folder in Path(entry["file"]).parents]
    return [Path(entry["file"]), *included, *filter(Path.exists, settings)]


def passes(entry: dict[str, str]) -> bool:
    stamp = PASSED / hashlib.sha256(entry["command"].encode() + b"".join(map(digest, inputs(entry)))).hexdigest()
    if stamp.exists():
        return True
    result = subprocess.run([*TIDY, entry["file"]], capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> None:
    """Arguments, if any, are the files or folders to keep to."""
    PASSED.mkdir(exist_ok=True)
    wanted = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT]
    entries = {entry["file"]: entry for entry in json.loads((BUILD / "compile_commands.json").read_text())}
    chosen = [entry for file, entry in entries.items() if any(map(Path(file).is_relative_to, wanted))]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, chosen)).count(False)
    print(f"clang-tidy: {failed} of {len(chosen)} sources have findings")
    sys.exit(failed > 0 or not chosen)


if __name__ == "__main__":
    main()
