"""Watches and disturbs a run from inside, through the substrate of tests/fixtures/rig.cpp."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from support import FIXTURES, PROGRAM, ROOT, wait_until


class Rig:
    def __init__(self, tmp_path, hardware=False, **parameters):
        self.folder = tmp_path / "rig"
        self.folder.mkdir()
        self.forget()
        self.substrate = {"type": "rig", "folder": str(self.folder), **parameters}
        if hardware:
            # One name for each test and checkout: tests run side by side, and each name leaves a lock file.
            self.substrate["port"] = f"{ROOT}:{tmp_path.name}"

    def pipeline(self, evaluations, search="random", runs=1, others=None):
        return {
            "plugins": [str(FIXTURES / "rig.so")],
            "substrates": {**(others or {}), "rig": self.substrate},
            "exploration": {"search": search, "evaluations": evaluations, "runs": runs},
        }

    def order(self, evaluation, action):
        (self.folder / f"at_{evaluation}").write_text(action)

    def cancel(self, evaluation):
        (self.folder / f"at_{evaluation}").unlink()

    def calls(self):
        return [int(call) if call.isdigit() else call for call in (self.folder / "calls").read_text().split()]

    def forget(self):
        (self.folder / "calls").write_text("")

    def wait_for(self, evaluation):
        wait_until(lambda: evaluation in self.calls())

    def log_probes(self):
        (self.folder / "probes").write_text("")

    def probes(self):
        return [np.array(json.loads(line)) for line in (self.folder / "probes").read_text().splitlines()]


@contextmanager
def running(*arguments):
    """The program in the background. It gets `kill -9` at the end of the block, if it has not ended."""
    command = [PROGRAM, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt(process, number):
    """Signals a paused program, and waits until it has heard: it catches only the first such signal, then sleeps."""

    def status(field):
        return Path(f"/proc/{process.pid}/status").read_text().partition(f"\n{field}:")[2].split()[0]

    process.send_signal(number)
    wait_until(lambda: not int(status("SigCgt"), 16) & 1 << (number - 1) and status("State") == "S")
