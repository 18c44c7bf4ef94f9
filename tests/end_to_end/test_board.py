"""squarc, through libserialport and a pseudo-terminal, on the firmware image in simavr."""

import fcntl
import io
import json
import os
import select
import signal
import subprocess
import termios
import time
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from bench import SHIM, STATUS, Bench, Terminal, frame, solve_network
from support import PROGRAM, export, measured, refusal, squarc, summary, wait_until, write_json, write_table

ROLES = {"i": "input", "c": "control", "r": "output", "g": "ground"}
# Half a code of the drive and half a code of a reading.
ROUNDING = (20 + 10.24) / 65536 / 2
EVALUATIONS = 4
SHORT_PROBE = {"washout": 0, "min_rows": 30, "rows_per_channel": 0, "delays_per_channel": 0, "chi_squared": 0}


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        yield bench


def board(port, **parameters):
    quick = {"size": 16, "sample_rate": 1000, "repeats": 1, "rest_time": 0, "timeout": 60}
    return {"type": "electrode_board", "port": str(port)} | quick | parameters


def fixed_board(port, roles, **parameters):
    weights, controls = np.random.default_rng(2).uniform(-5, 5, (2, len(roles))).round(2).tolist()
    genes = {"input_weights": weights, "control_voltages": controls, "leak_rate": 1}
    return board(port, size=len(roles), electrodes=[{"role": ROLES[role]} for role in roles], **genes | parameters)


def expected_states(substrate, roles, inputs):
    volts = [
        substrate["input_weights"][index] * inputs if role == "i" else np.full(len(inputs), control)
        for index, (role, control) in enumerate(zip(roles, substrate["control_voltages"], strict=True))
        if role in "ic"
    ]
    states = np.zeros((len(inputs), len(roles)))
    states[:, [role == "r" for role in roles]] = solve_network(wiring(roles), np.transpose(volts))
    return states


def wiring(roles):
    return roles.replace("i", "d").replace("c", "d").ljust(64, "g")


def check_simulation(tmp_path, bench, roles, steps, **parameters):
    """Returns the messages."""
    inputs = np.random.default_rng(3).uniform(-1, 1, steps)
    substrate = fixed_board(bench.port, roles, **parameters)
    files = [write_json(tmp_path / "board.json", substrate), "--input", write_table(tmp_path / "u.csv", {"u": inputs})]
    result = squarc("simulate", *files, environment=SHIM)
    states = np.loadtxt(io.StringIO(result.stdout), delimiter=",", skiprows=1)
    assert np.abs(states - expected_states(substrate, roles, inputs)).max() < ROUNDING
    assert bench.ask("report")["grounded"]
    return result.stderr


def run_command(tmp_path, port, **parameters):
    """Each evaluation is one play of 80 steps, and its memory depends on every reading."""
    pipeline = {
        "substrates": {"sample": board(port, leak_rate={"min": 0.2, "max": 0.6}, **parameters)},
        "definition": {"metrics": [{"type": "memory_capacity"} | SHORT_PROBE]},
        "exploration": {"search": "random", "evaluations": EVALUATIONS, "runs": 1},
    }
    return ["run", write_json(tmp_path / "pipeline.json", pipeline), "--out", tmp_path / "study"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    with Bench(folder) as bench:
        squarc(*run_command(folder, bench.port), environment=SHIM)
        wirings = bench.wirings()
    assert len(set(wirings[:EVALUATIONS])) == EVALUATIONS
    assert len({row["memory_capacity"] for row in measured(folder / "study").values()}) == EVALUATIONS
    return SimpleNamespace(export=export(folder / "study"), wirings=wirings)


def check_resumption(tmp_path, bench, command, finished, undisturbed):
    wait_until(lambda: bench.ask("report")["grounded"])
    assert len(measured(tmp_path / "study")) == finished
    before = len(bench.ask("mend")["plays"])
    squarc(*command, environment=SHIM)
    assert bench.wirings()[before:] == undisturbed.wirings[finished:]
    assert export(tmp_path / "study") == undisturbed.export


@contextmanager
def paused_in_third_play(bench, command):
    bench.ask("at 3 10 pause")
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([PROGRAM, *command], env=os.environ | SHIM, **pipes) as process:
        try:
            wait_until(lambda: bench.ask("report")["paused"])
            assert not bench.ask("report")["grounded"]
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("roles", "rate", "steps"),
    [
        ("i" + "r" * 11, 1329, 100),
        ("ic" * 5 + "ir", 1329, 400),
        ("r" * 15 + "i", 1050, 100),
        ("ic" * 4 + "r" * 8, 1050, 500),
        ("ic" * 7 + "ir", 1050, 4500),  # more than 2^16 codes
        ("r" * 40 + "i" + "r" * 23, 298, 30),
        ("ircr" * 16, 298, 120),
        ("grrigggcrgrrggrg" * 4, 100, 20),
    ],
)
def test_readings_are_those_of_the_circuit_at_a_fixed_rate(tmp_path, bench, roles, rate, steps):
    assert check_simulation(tmp_path, bench, roles, steps, sample_rate=rate) == ""
    [play] = bench.ask("report")["plays"]
    period = round(250000 / rate) * 64  # cycles
    assert play["roles"] == wiring(roles) and len(play["periods"]) == steps
    assert np.abs(np.array(play["periods"]) - period).max() < 160  # 10 microseconds
    assert period - 16 * (256 + 20 * roles.count("r")) <= play["reading_from"] < play["reading_to"] < period


def test_a_run_scores_the_readings_of_the_circuit(tmp_path, bench):
    """The task's targets are the voltages that NumPy expects, so the readout must be the identity."""
    roles = "iricgggggggg"
    inputs = np.random.default_rng(4).uniform(-1, 1, (60, 2))
    inputs[:2] = [[-1, -1], [1, 1]]
    substrate = fixed_board(bench.port, roles, repeats=3, calibration_steps=8)
    volts = np.column_stack([inputs * substrate["input_weights"][0:3:2], np.full(60, substrate["control_voltages"][3])])
    columns = {"a": inputs[:, 0], "b": inputs[:, 1], "v": solve_network(wiring(roles), volts)[:, 0]}
    task = {"type": "table", "file": str(write_table(tmp_path / "t.csv", columns)), "washout": 0}
    pipeline = {
        "substrates": {"sample": substrate},
        "tasks": {"voltage": task | {"inputs": ["a", "b"], "targets": "v"}},
        "definition": {"metrics": [{"type": "kernel_rank", "washout": 0, "min_rows": 30}]},
        "exploration": {"evaluations": 1, "runs": 1},
    }
    study = tmp_path / "study"
    squarc("run", write_json(tmp_path / "p.json", pipeline), "--out", study, environment=SHIM)
    [row] = measured(study).values()
    assert summary(study)["complete"] and float(row["kernel_rank"]) == 1 and float(row["voltage.test"]) < 1e-5
    squarc("pick", study, "--substrate", "sample", "--best", "voltage", "--readout", tmp_path / "readout.json")
    readout = json.loads((tmp_path / "readout.json").read_text())
    assert np.ravel(readout["weights"]) == pytest.approx(np.eye(12)[1], abs=1e-3)
    assert readout["intercepts"] == pytest.approx([0], abs=ROUNDING)


def test_the_sample_rests_before_each_repeat(tmp_path, bench):
    began = time.monotonic()
    check_simulation(tmp_path, bench, "ir" * 6, 5, repeats=3, calibration_steps=0, rest_time=0.4)
    assert len(bench.wirings()) == 3 and time.monotonic() - began > 3 * 0.4


PASSING_FAULTS = {
    "corrupt_to_host": "from the board was damaged",
    "lose_byte_to_host": "from the board was damaged",
    "lose_frame_to_host": "from the board was damaged",
    "corrupt_to_board": "to the board was damaged",
    "lose_byte_to_board": "to the board was damaged",
    "lose_frame_to_board": "to the board was damaged",
    "reset": "was reset|from the board was damaged",
    "hang": "watchdog",
    "delay": "missed a sample",
    "outputs_lose_power": "AD5372",
    "inputs_lose_power": "ADS8688",
}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_ends_in_a_clean_retry(tmp_path, bench, fault):
    bench.ask(f"at 1 20 {fault}")
    messages = check_simulation(tmp_path, bench, "iicc" * 3 + "rrrg", 320)
    assert any(cause in messages for cause in PASSING_FAULTS[fault].split("|")), messages
    assert len(bench.wirings()) == 2


def test_faults_leave_no_mark_on_a_study(tmp_path, bench, undisturbed):
    faults = {1: "corrupt_to_host", 2: "reset", 4: "inputs_lose_power", 6: "corrupt_to_board", 7: "hang"}
    for play, fault in faults.items():
        bench.ask(f"at {play} 5 {fault}")
    squarc(*run_command(tmp_path, bench.port), environment=SHIM)
    assert len(bench.wirings()) == len(undisturbed.wirings) + len(faults)
    assert export(tmp_path / "study") == undisturbed.export


def test_a_lasting_fault_stops_the_run(tmp_path, bench, undisturbed):
    for play in (3, 4):
        bench.ask(f"at {play} 5 corrupt_to_host")
    command = run_command(tmp_path, bench.port, retries=1)
    assert "at attempt 2: a message from the board" in squarc(*command, status=1, environment=SHIM).stderr
    check_resumption(tmp_path, bench, command, 2, undisturbed)


def test_a_stalled_board_stops_the_run(tmp_path, bench, undisturbed):
    bench.ask("at 3 10 stall")
    command = run_command(tmp_path, bench.port, timeout=5, retries=0)
    assert "the board does not answer" in squarc(*command, status=1, environment=SHIM).stderr
    check_resumption(tmp_path, bench, command, 2, undisturbed)


def test_a_run_outlasts_a_passing_stall(tmp_path, bench, undisturbed):
    bench.ask("at 3 10 stall")
    command = [PROGRAM, *run_command(tmp_path, bench.port, timeout=3, retries=20)]
    with subprocess.Popen(command, env=os.environ | SHIM, stderr=subprocess.PIPE, text=True) as process:
        for _ in range(2):  # the signal, then the request to ground
            assert "the board does not answer" in process.stderr.readline()
        bench.ask("mend")
        process.communicate()
    assert process.returncode == 0 and export(tmp_path / "study") == undisturbed.export


def test_a_pulled_cable_stops_the_run(tmp_path, undisturbed):
    with Bench(tmp_path) as bench:
        bench.ask("at 3 10 unplug")
        command = run_command(tmp_path, bench.port)
        assert "Check the cable" in squarc(*command, status=1, environment=SHIM).stderr
        assert bench.ask("advance 500")["grounded"]
    with Bench(tmp_path) as bench:
        check_resumption(tmp_path, bench, command, 2, undisturbed)


def test_ctrl_c_finishes_the_measurement(tmp_path, bench, undisturbed):
    command = run_command(tmp_path, bench.port)
    with paused_in_third_play(bench, command) as process:
        process.send_signal(signal.SIGINT)
        wait_until(lambda: not catches_interrupt(process))
        bench.ask("mend")
        assert process.wait(60) == 130
    check_resumption(tmp_path, bench, command, 3, undisturbed)


def catches_interrupt(process):
    """The program's handler removes itself."""
    with open(f"/proc/{process.pid}/status") as status:
        mask = next(line.split()[1] for line in status if line.startswith("SigCgt"))
    return int(mask, 16) >> (signal.SIGINT - 1) & 1


def test_after_kill_9_the_board_grounds_itself(tmp_path, bench, undisturbed):
    command = run_command(tmp_path, bench.port, sample_rate=100)
    with paused_in_third_play(bench, command) as process:
        process.kill()
    bench.forget_exclusive_use()
    report = bench.ask("advance 510")
    assert report["grounded"] and len(report["plays"][-1]["periods"]) < 70  # of 80
    check_resumption(tmp_path, bench, command, 2, undisturbed)


def test_a_second_run_cannot_take_the_port_under_another_name(tmp_path, bench):
    with paused_in_third_play(bench, run_command(tmp_path, bench.port)):
        (tmp_path / "second").mkdir()
        second = run_command(tmp_path / "second", bench.port.resolve())
        assert "in use by another squarc process" in squarc(*second, status=1, environment=SHIM).stderr
        with pytest.raises(BlockingIOError):
            fcntl.flock(bench.slave, fcntl.LOCK_EX | fcntl.LOCK_NB)


@pytest.mark.parametrize(
    "hold", [lambda port: fcntl.flock(port, fcntl.LOCK_EX), lambda port: fcntl.ioctl(port, termios.TIOCEXCL)]
)
def test_a_port_that_another_program_holds_is_refused(tmp_path, bench, hold):
    hold(bench.slave)
    message = squarc(*run_command(tmp_path, bench.port), status=1, environment=SHIM).stderr
    assert "in use by another program" in message
    assert bench.ask("report")["plays"] == []


@pytest.mark.parametrize(
    ("chatter", "timeout", "message"),
    [
        (b"", 0.5, "no electrode board announces itself"),
        (b"$GPGGA,123519,4807.038,N\r\n\0" + frame(bytes([STATUS, 0]) + b"others\1\0"), 0.5, "no electrode board"),
        (frame(bytes([STATUS, 0]) + b"squarc\2more fields"), 60, "speaks protocol 2, and this program 1"),
    ],
    ids=["silent", "chatty", "newer"],
)
def test_the_wrong_device_is_sent_nothing(tmp_path, chatter, timeout, message):
    with Terminal(tmp_path / "port") as terminal:
        os.set_blocking(terminal.master, False)
        command = [PROGRAM, *run_command(tmp_path, terminal.port, timeout=timeout)]
        with subprocess.Popen(command, env=os.environ | SHIM, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None:
                assert not select.select([terminal.master], [], [], 0.1)[0]
                os.write(terminal.master, chatter)
            assert process.returncode == 1 and message in process.stderr.read()
        assert not select.select([terminal.master], [], [], 0)[0]


def test_validating_needs_no_board(tmp_path):
    command = run_command(tmp_path, tmp_path / "absent")
    squarc("validate", command[1])
    assert "Plug the board in" in squarc(*command, status=2).stderr
    (tmp_path / "absent").write_text("a file")
    assert "not a serial port" in squarc(*command, status=2).stderr


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"size": 64, "sample_rate": 299}, "298 Hz at most"),
        ({"size": 16, "sample_rate": 1051}, "1050 Hz at most"),
        ({"size": 12, "sample_rate": 1330}, "1329"),
        ({"port": "relative"}, "absolute path"),
        ({"port": None}, "port"),
    ],
)
def test_bad_parameters_are_refused(tmp_path, parameters, message):
    substrate = {key: value for key, value in (board(tmp_path / "absent") | parameters).items() if value is not None}
    assert message in refusal("validate", write_json(tmp_path / "p.json", {"substrates": {"sample": substrate}}))


def test_the_checks_find_resistors_linear_and_the_board_isolated(tmp_path, bench):
    metrics = [
        {"type": "bench_check", "sweep_steps": 16, "period": 16, "periods": 2, "washout": 32},
        {"type": "isolation_check", "steps": 200, "washout": 0},
    ]
    pipeline = {
        "substrates": {"card": fixed_board(bench.port, "irrrcrrrgrrr", leak_rate=0.4)},
        "definition": {"metrics": metrics},
        "exploration": {"search": "random", "evaluations": 1, "runs": 1},
    }
    squarc("run", write_json(tmp_path / "checks.json", pipeline), "--out", tmp_path / "study", environment=SHIM)
    [row] = measured(tmp_path / "study").values()
    assert (float(row["harmonics"]), float(row["instrument_has_memory"])) == (1, 0)
    assert float(row["fitted_leak_rate"]) == pytest.approx(0.4, abs=1e-3)
