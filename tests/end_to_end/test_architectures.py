"""Bit encodings and the architectures' wiring against plain Python."""

import json
import math
from itertools import pairwise, zip_longest

import numpy as np
import pytest
from rig import Rig
from splitmix import SplitMix, derive_seed
from support import FIXTURES, ROOT, export, export_rows, refusal, run_study, simulate, squarc, write_json
from task_driver import drive

TAPS = {"type": "delay_taps", "first": 0, "last": 22}
PLAIN = {"shuffle": False, "interleave": False}


def digits(value, length, encoding):
    def count(capacity):
        return math.floor((value + 1) / 2 * capacity + 0.5)

    if encoding == "tally":
        return ("1" * count(length)).zfill(length)
    if encoding == "binary":
        return f"{count(2**length - 1):0{length}b}"
    full, rest = divmod(count(sum(2 ** (place % 4) for place in range(length))), 15)
    return ("1111" * full + f"{rest:04b}"[::-1]).ljust(length, "0")[:length]


def encode(values, bits, encoding="tally", shuffle=True, interleave=True, invert=False, seed=1):
    strings = []
    for index, value in enumerate(values):
        string = digits(value, len(range(index, bits, len(values))), encoding)
        order = SplitMix(derive_seed(seed, "shuffle", index)).permutation(len(string))
        strings.append([string[place] for place in order] if shuffle else string)
    groups = zip_longest(*strings) if interleave else strings
    return [1 if (digit == "1") != invert else -1 for group in groups for digit in group if digit]


def shift_register(string):
    return (string[::-1] + [0] * 23)[:23]


def shares(items, count):
    return [items[start:end] for start, end in pairwise(len(items) * part // count for part in range(count + 1))]


def oracle(
    values, type, bits, modules=1, merge=None, pool_bits=0, threshold=0, play=shift_register, cells=None, **code
):
    def merged(state, own, pooled_first):
        groups = cells or shares(range(len(state)), bits if merge == "and" else pool_bits)
        pooled = [1 if np.mean([state[channel] for channel in group]) > threshold else -1 for group in groups]
        if merge == "and":
            return [1 if a == b == 1 else -1 for a, b in zip(pooled, own, strict=True)]
        return pooled + own if pooled_first else own + pooled

    def varied(some, module):
        seed, invert = code.get("seed", 1) + module // 2 * 2**32, code.get("invert", False) != module % 2
        return encode(some, bits, **code | {"seed": seed, "invert": invert})

    states = []
    if type == "vanilla":
        states = [play(encode([value], bits, **code)) for value in values]
    elif type in ("unit", "ensemble"):
        states = [play(varied(values, module)) for module in range(modules)]
    elif type == "pool":
        for module in range(modules):
            state = play(varied(values[:1], module))
            for value in values[1:]:
                state = play(merged(state, varied([value], module), True))
            states.append(state)
    else:
        pieces = shares(encode(values, modules * bits, **code), modules)
        state = play(pieces[-1])
        for piece in pieces:
            states.append(state := play(merged(state, piece, False)))
    return np.concatenate(states)


def encoded(rows, **parameters):
    return drive(encoder={"type": "bits"} | parameters, rows=rows).encoded[:, :, 0]


@pytest.mark.parametrize(
    ("row", "parameters", "string"),
    [
        ([0], {"bits": 6}, "000111"),
        ([-1, 1, 0], {"bits": 8}, "00011101"),
        ([2 / 15 - 1, 10 / 15 - 1], {"bits": 8, "encoding": "binary"}, "00010101"),
        ([2 * 17 / 30 - 1], {"bits": 8, "encoding": "distributed"}, "11110100"),
        ([-1, 0], {"bits": 8, "interleave": True}, "00000101"),
        ([-0.5], {"bits": 4, "invert": True}, "1110"),
        ([1, -1], {"bits": 104, "encoding": "binary"}, "1" * 52 + "0" * 52),
    ],
)
def test_known_strings(row, parameters, string):
    assert encoded([row], **PLAIN | parameters).tolist() == [[2 * int(digit) - 1 for digit in string]]


def random_code(random):
    switches = {name: bool(random.integers(2)) for name in ("shuffle", "interleave", "invert")}
    return switches | {"seed": int(random.integers(2**32))}


def random_rows(random, values):
    rows = np.r_[-np.ones((1, values)), np.ones((1, values)), random.uniform(-1, 1, (20, values))]
    return np.r_[rows, rows[::-1]]  # strings that were played before


@pytest.mark.parametrize("encoding", ["tally", "binary", "distributed"])
@pytest.mark.parametrize("seed", range(4))
def test_the_encoder_follows_the_oracle(encoding, seed):
    random = np.random.default_rng(seed)
    rows = random_rows(random, seed + 1)
    code = random_code(random) | {"encoding": encoding, "bits": int(random.integers(4, 50))}
    assert encoded(rows, **code).tolist() == [encode(row, **code) for row in rows]


WIRINGS = [
    {"type": "vanilla", "bits": 11},
    {"type": "unit", "bits": 17},
    {"type": "ensemble", "bits": 13, "modules": 5},
    {"type": "pool", "bits": 9, "modules": 3, "pool_bits": 7},
    {"type": "pool", "bits": 14, "modules": 3, "merge": "and", "threshold": -0.4},
    {"type": "feedback", "bits": 5, "modules": 4, "pool_bits": 10, "threshold": 0.2},
    {"type": "feedback", "bits": 12, "modules": 3, "merge": "and", "threshold": -0.6},
]


@pytest.mark.parametrize("wiring", WIRINGS)
@pytest.mark.parametrize(("inputs", "encoding"), [(1, "distributed"), (2, "tally"), (3, "binary")])
def test_wiring_follows_the_oracle(tmp_path, wiring, inputs, encoding):
    random = np.random.default_rng([inputs, wiring["bits"]])
    rows = random_rows(random, inputs)
    parameters = wiring | random_code(random) | {"encoding": encoding}
    states = simulate(tmp_path, parameters | {"inputs": inputs, "reservoir": TAPS}, rows)
    np.testing.assert_array_equal(states, [oracle(row, **parameters) for row in rows])
    assert len(np.unique(states, axis=0)) > 3


def test_spin_ice_is_pooled_over_a_grid(tmp_path):
    file = json.loads((ROOT / "tests/reference/spin_ice/pinwheel_diamond_10.json").read_text())
    x, y = np.array(file["positions"]).T
    rows = shares(sorted(range(len(x)), key=y.__getitem__), 4)
    cells = [cell for row in rows for cell in shares(sorted(row, key=x.__getitem__), 4)]
    wiring = {"type": "feedback", "bits": 6, "modules": 3, "pool_bits": 16, "threshold": 0.3}

    def expected(**grid):
        return oracle([0.3, -0.2], **wiring, play=lambda bits: simulate(tmp_path, file["substrate"], bits)[-1], **grid)

    [state] = simulate(tmp_path, wiring | {"reservoir": file["substrate"]}, [[0.3, -0.2]])
    np.testing.assert_array_equal(state, expected(cells=cells))
    assert not np.array_equal(state, expected())


def test_a_noisy_reservoir_is_played_afresh_and_its_noise_is_not_rank(tmp_path):
    noisy = {"type": "esn", "nodes": 30, "input_scale": 0, "weight_scale": 0, "measurement_noise": 1}
    unit = {"type": "unit", "bits": 2, "reservoir": noisy}
    assert len(np.unique(simulate(tmp_path, unit, np.zeros((5, 2))), axis=0)) == 5
    pipeline = {"substrates": {"unit": unit}, "exploration": {"search": "random", "evaluations": 1, "runs": 1}}
    assert float(export_rows(run_study(tmp_path, pipeline))[0]["kernel_rank"]) == 0


def test_a_search_varies_the_reservoirs_genes_and_picks_them_back(tmp_path):
    feedback = {"type": "feedback", "modules": 3, "pool_bits": 2, "bits": {"min": 2, "max": 6}}
    pipeline = {
        "substrates": {"ring": feedback | {"reservoir": {"type": "esn", "nodes": 5}}},
        "tasks": {"surface": {"type": "surface", "train": 200, "validation": 50, "test": 50}},
        "exploration": {"search": "random", "evaluations": 8, "runs": 1},
    }
    study = run_study(tmp_path, pipeline, "--threads", 1)
    assert export(study) == export(run_study(tmp_path, pipeline, "--threads", 3, name="threads"))
    rows = export_rows(study)
    assert len({row["gene.reservoir/leak_rate"] for row in rows}) == 8
    assert len({row["gene.bits"] for row in rows}) > 2
    pipeline["substrates"]["ring"] = json.loads(
        squarc("pick", study, "--substrate", "ring", "--best", "surface").stdout
    )
    [again] = export_rows(run_study(tmp_path, pipeline, name="picked"))
    assert float(again["surface.validation"]) == min(float(row["surface.validation"]) for row in rows)


def rig_pipeline(rig, evaluations, **architecture):
    pipeline = rig.pipeline(evaluations)
    pipeline["substrates"]["rig"] = {"bits": 4, "reservoir": rig.substrate} | architecture
    return pipeline


def test_one_piece_of_hardware_serves_every_module_on_one_thread(tmp_path):
    rig = Rig(tmp_path, hardware=True, steppable=False, levels=[-1, 1])
    rig.log_probes()
    run_study(tmp_path, rig_pipeline(rig, 6, type="ensemble", modules=2), "--threads", 4)
    calls = rig.calls()
    assert calls[:8] == ["open", *range(6), "close"]
    assert {len(probe) for probe in rig.probes()} == {4}


def test_failures_of_the_reservoir_reach_the_study(tmp_path):
    rig = Rig(tmp_path, live=6)
    rig.order(1, "fail")
    rig.order(2, "nan")
    rows = export_rows(run_study(tmp_path, rig_pipeline(rig, 4, type="pool", modules=2, pool_bits=3)))
    assert [row["status"] for row in rows] == ["ok", "failed", "failed", "ok"]


@pytest.mark.parametrize(
    ("substrate", "message"),
    [
        ({"type": "unit", "reservoir": {"type": "rig", "folder": ".", "levels": [0, 1]}}, "not take both -1 and 1"),
        ({"type": "pool", "reservoir": TAPS}, "23 channels of the 'reservoir' cannot be pooled into 30 bits"),
        ({"type": "feedback", "merge": "and", "bits": {"min": 1, "max": 24}, "reservoir": TAPS}, "into 24 bits"),
        ({"type": "feedback", "merge": "and", "pool_bits": 3, "reservoir": TAPS}, "pool_bits: cannot be given"),
        (
            {"type": "unit", "inputs": 3, "bits": {"min": 2, "max": 9}, "reservoir": TAPS},
            "3 values cannot share 2 bits",
        ),
        ({"type": "vanilla", "encoding": "binary", "bits": 53, "reservoir": TAPS}, "at most 52 bits"),
        ({"type": "unit", "reservoir": TAPS | {"first": 30}}, "'reservoir': 'last' is below 'first'"),
        ({"type": "unit"}, "'reservoir' is missing"),
    ],
)
def test_what_cannot_be_wired_is_refused(tmp_path, substrate, message):
    pipeline = {"plugins": [str(FIXTURES / "rig.so")], "substrates": {"wired": substrate}}
    assert message in refusal("validate", write_json(tmp_path / "pipeline.json", pipeline))


def test_spin_ice_needs_both_inputs_in_one_reservoir_for_the_surface(tmp_path):
    ice = {"type": "spin_ice", "input": "binary", "H": 0.078, "alpha": 0.00102, "phi0": 7, "phi": 97, "timesteps": 4}
    wiring = {"type": "ensemble", "modules": 3, "bits": 24}
    pipeline = {
        "substrates": {
            "ensemble": wiring | {"reservoir": ice},
            "vanilla": {"type": "vanilla", "reservoir": ice},
            "linear": wiring | {"reservoir": TAPS},
        },
        "tasks": {"surface": {"type": "surface", "train": 1500, "validation": 300, "test": 300}},
        "definition": {"metrics": [{"type": "kernel_rank", "rows_per_channel": 0}]},
    }
    ensemble, *others = (float(row["surface.test"]) for row in export_rows(run_study(tmp_path, pipeline)))
    assert ensemble < 0.3
    assert min(others) > 0.9


def test_the_encoder_lets_a_binary_substrate_take_a_task(tmp_path):
    task = {"type": "surface", "train": 300, "validation": 100, "test": 100}
    ice = {"type": "spin_ice", "size": 4, "input": "binary", "H": 0.078, "alpha": 0.00102, "phi0": 7, "phi": 97}

    def errors(name, substrate, **encoder):
        pipeline = {"substrates": {name: substrate}, "tasks": {"surface": task | encoder}}
        return export_rows(run_study(tmp_path, pipeline, name=name))[0]["surface.test"]

    assert errors("bare", ice, encoder="bits") == errors("unit", {"type": "unit", "reservoir": ice})
