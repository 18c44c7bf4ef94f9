"""The firmware image in simavr, with a host that keeps to no rule. Bench checks the chips at the end of each test."""

import struct

import numpy as np
import pytest
from bench import DRIVE, GROUND, SAMPLE, START, Bench, drive, solve_network, start


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path) as bench:
        assert bench.condition(tag=0) == "restarted"
        yield bench


def arm(bench, *arguments, tag=7, **options):
    bench.send(start(*arguments, tag=tag, **options))
    return bench.condition(tag, besides=())


def test_it_powers_up_grounded_and_stays_so(bench):
    report = bench.ask("advance 1000")
    assert report["grounded"] and report["plays"] == []
    assert bench.condition(tag=0) == "restarted"


def test_the_limit_itself_can_be_driven(bench):
    assert arm(bench, "drr", 2) == "armed"
    bench.send(drive([16384, -16384]))
    while (first := bench.receive())[0] != SAMPLE:
        pass
    samples = np.array([struct.unpack(">BBH2h", message) for message in (first, bench.receive())])
    assert samples[:, :3].tolist() == [[SAMPLE, 7, 0], [SAMPLE, 7, 1]]
    assert samples[:, 3:] * 10.24 / 65536 == pytest.approx(solve_network("drr", [[5], [-5]]), abs=1e-4)
    assert bench.condition() == "finished"
    assert bench.ask("report")["highest_volts"] == 5


REFUSED = [
    ([start("dr", 2), drive([0, 16385])], "over_limit"),
    ([start("dr", 2), drive([-16385, 0])], "over_limit"),
    ([start("dr", 1), drive([-32768])], "over_limit"),
    ([start("d" * 17, 1)], "too_many_driven"),
    ([start("r" * 47 + "d" * 17, 1)], "too_many_driven"),
    ([start("d" * 64, 1), drive([0] * 32)], "too_many_driven"),
    ([start("d?", 1)], "bad_message"),
    ([start("dr", 0)], "bad_message"),
    ([start("d" * 16, 2**28)], "bad_message"),
    ([start("dr", 1)[:-1]], "bad_message"),
    ([start("dr", 1) + b"\2"], "bad_message"),
    ([start("dr", 1), drive([0, 0])], "bad_message"),
    ([start("dr", 40), drive([0] * 33)], "bad_message"),
    ([start("dr", 1), drive([0]) + b"\1"], "bad_message"),
    ([start("dr", 1), bytes([DRIVE])], "bad_message"),
    ([start("dr", 1), bytes([SAMPLE, 7])], "bad_message"),
    ([start("dr", 1), drive([1] * 200)], "damaged_frame"),
    ([start("dr", 1), drive([0], offset=1)], "out_of_order"),
    ([start("dr", 1), drive([0], tag=6)], "out_of_order"),
    ([bytes([GROUND, 7]), drive([0])], "out_of_order"),
    ([start("dr", 1, period=0)], "bad_period"),
    ([start("d" + "r" * 15, 1, period=237)], "bad_period"),
    ([start("d" + "r" * 63, 1, period=837)], "bad_period"),
    ([start("dr", 1, period=50001)], "bad_period"),
]


def test_bad_messages_are_refused_before_an_electrode_leaves_ground(bench):
    for messages, condition in REFUSED:
        bench.send(bytes([GROUND, 1]))
        assert bench.condition(tag=1) == "idle"
        bench.send(*messages)
        assert bench.condition(besides=("armed", "idle")) == condition, messages
    assert bench.ask("report")["plays"] == []


def fill_queue(bench, roles, period):
    assert arm(bench, roles, 10000, period=period) == "armed"
    bench.send(*(drive([9000] * 32, offset) for offset in range(0, 3072, 32)))
    while bench.receive()[0] != SAMPLE:
        pass


def test_a_voltage_past_the_limit_ends_a_play(bench):
    fill_queue(bench, "d" * 16, 2500)
    bench.ask("advance 40")
    bench.send(drive([32767], 3072))
    assert bench.condition() == "over_limit"
    assert bench.ask("report")["grounded"]


def test_the_queue_cannot_overflow(bench):
    fill_queue(bench, "dr", 5000)
    bench.send(drive([0] * 32, 3072))
    assert bench.condition() == "bad_message"


def test_an_empty_queue_ends_a_play(bench):
    fill_queue(bench, "d" * 16 + "g" * 16 + "d" * 16, 500)
    report = bench.ask("advance 300")
    assert bench.condition() == "starved"
    assert report["grounded"] and len(report["plays"][0]["periods"]) < 3072 / 32


@pytest.mark.parametrize(
    ("roles", "period"), [("drr" * 4, 188), ("dr" * 8, 238), ("d" * 15 + "r", 238), ("dr" * 32, 838)]
)
def test_a_late_host_can_catch_up_at_the_highest_rate(bench, roles, period):
    fill_queue(bench, roles, period)
    played = len(bench.ask("advance 50")["plays"][0]["periods"]) * roles.count("d")
    bench.send(*(drive([9000] * 32, offset) for offset in range(3072, 3072 + played - 32, 32)))
    report = bench.ask("advance 80")
    assert not report["grounded"] and len(report["plays"]) == 1


def test_silence_grounds_within_half_a_second(bench):
    fill_queue(bench, "dr", 2500)
    assert not bench.ask("advance 400")["grounded"]
    report = bench.ask("advance 100")
    assert bench.condition() == "host_silent"
    assert report["grounded"] and 0.47 <= sum(report["plays"][0]["periods"]) / 16e6 <= 0.5


def test_random_messages_neither_pass_the_limit_nor_join_outputs(bench):
    random = np.random.default_rng(5)
    for _ in range(60):
        share = random.uniform(0, 0.5)
        roles = "".join(random.choice(list("dgr"), 64, p=[share, 0.5 - share, 0.5]))
        codes = random.integers(-16600, 16600, roles.count("d"))[:32]
        messages = [start(roles, 1, period=900), drive(codes)]
        if random.uniform() < 0.4:
            junk = bytes([random.choice([GROUND, START, DRIVE]), 7]) + random.bytes(random.choice([0, 2, 20, 70]))
            messages.insert(random.integers(3), junk)
        bench.send(*messages)
        bench.ask("advance 15")
    report = bench.ask("advance 600")
    assert len(report["plays"]) > 15 and report["highest_volts"] > 4.9 and report["grounded"]
