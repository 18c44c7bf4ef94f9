"""The plugin boundary: other languages and compilers, where libraries are found, and flawed ones."""

import shutil
import subprocess

import numpy as np
import protocol
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rig import Rig
from support import FIXTURES, PROGRAM, export, export_rows, refusal, run_study, simulate, squarc, write_json

CELLS = FIXTURES / "leaky_cells.so"
SIGNAL = np.random.default_rng(0).uniform(-1, 1, 1500)


def on_path(*libraries, **variables):
    return {"environment": {"SQUARC_PLUGIN_PATH": ":".join(map(str, libraries)), **variables}}


def test_a_substrate_in_c_follows_its_equation(tmp_path):
    chain = {"type": "leaky_cells", "cells": 5, "leak_rate": 0.6, "gain": 1.2}
    expected = protocol.esn(1.2 * np.eye(5, k=-1), 1.2 * np.eye(5)[0], np.zeros(5), 0.6)(SIGNAL)
    assert_allclose(simulate(tmp_path, chain, SIGNAL, **on_path(CELLS)), expected, rtol=0, atol=1e-12)


def test_a_substrate_in_c_is_searched_from_a_folder_beside_the_pipeline(tmp_path):
    (tmp_path / "mine").mkdir()
    shutil.copy(CELLS, tmp_path / "mine")
    pipeline = {
        "plugins": ["mine"],
        "substrates": {"chain": {"type": "leaky_cells", "gain": {"min": 0.5, "max": 1}}},
        "exploration": {"evaluations": 40, "runs": 1},
    }
    rows = export_rows(run_study(tmp_path, pipeline))
    assert len(rows) == 40 and len({row["kernel_rank"] for row in rows}) > 1
    assert all(0.5 <= float(row["gene.gain"]) <= 1 for row in rows)


def test_another_compiler_and_other_flags_give_the_same_study(tmp_path):
    rig = Rig(tmp_path)
    rig.order(2, "fail")
    by_gcc = rig.pipeline(12)
    by_clang = by_gcc | {"plugins": [str(FIXTURES / "rig_by_clang.so")]}
    assert b"__debug" in (FIXTURES / "rig_by_clang.so").read_bytes()
    expected = export(run_study(tmp_path, by_gcc, name="gcc"))
    assert expected.count(",ok,") == 11
    assert export(run_study(tmp_path, by_clang, name="clang")) == expected


def test_exceptions_cross_from_another_compiler_as_statuses(tmp_path):
    rig = Rig(tmp_path)
    rig.order(0, "fault")
    file = write_json(tmp_path / "p.json", rig.pipeline(1) | {"plugins": [str(FIXTURES / "rig_by_clang.so")]})
    assert "the cable is loose" in squarc("run", file, "--out", tmp_path / "study", status=1).stderr
    message = refusal("validate", file, "--set", "/substrates/rig/levels=[1]")
    assert "/substrates/rig: one level carries no signal" in message


def test_a_substrate_that_is_not_steppable_gets_its_input_in_one_piece(tmp_path):
    rig = Rig(tmp_path, steppable=False, channels=1, gain=1, response="linear")
    states = simulate(tmp_path, rig.substrate, SIGNAL, **on_path(FIXTURES / "rig.so"))
    assert_array_equal(states[1:, 0], SIGNAL[:-1])


def test_input_off_the_levels_is_refused_not_thresholded(tmp_path):
    file = write_json(tmp_path / "bits.json", Rig(tmp_path, levels=[-1, 1]).substrate)
    (tmp_path / "u.csv").write_text("u\n1\n-1\n0.5\n")
    message = refusal("simulate", file, "--input", tmp_path / "u.csv", **on_path(FIXTURES / "rig.so"))
    assert "row 3 holds 0.5" in message and "only -1, 1" in message


def test_plugins_are_listed_and_described():
    listed = {tuple(line.split()[:2]) for line in squarc("plugins", **on_path(CELLS)).stdout.splitlines()}
    assert listed >= {
        ("substrate", "esn"),
        ("substrate", "leaky_cells"),
        ("metric", "kernel_rank"),
        ("search", "random"),
    }
    text = squarc("plugins", "leaky_cells", **on_path(CELLS)).stdout
    assert "cells = 8" in text and "Length of the chain" in text and "from 1 to 1000" in text


def test_the_current_folder_is_never_searched(tmp_path):
    shutil.copy(CELLS, tmp_path)
    assert "leaky_cells" not in squarc("plugins", cwd=tmp_path, **on_path("", "")).stdout


def test_one_name_in_two_files_names_both(tmp_path):
    assert squarc("plugins", **on_path(CELLS, CELLS)).stdout.count("leaky_cells") == 1
    copy = shutil.copy(CELLS, tmp_path / "copy.so")
    message = refusal("plugins", **on_path(CELLS, copy))
    assert str(CELLS) in message and str(copy) in message and "Rename or remove" in message


@pytest.mark.parametrize(
    ("library", "cure"),
    [
        ("absent.so", "Give a plugin library"),
        ("notes.so", "Give a shared library"),
        (FIXTURES / "no_entry_point.so", "does not export squarc_plugin"),
    ],
)
def test_a_file_that_is_no_plugin(tmp_path, library, cure):
    (tmp_path / "notes.so").write_text("Not a library.\n" * 10)
    file = write_json(tmp_path / "p.json", {"plugins": [str(library)], "substrates": {"a": "esn"}})
    message = refusal("run", file, "--out", tmp_path / "study")
    assert "p.json, at /plugins/0" in message and str(library) in message and cure in message
    assert "Success" not in message and not (tmp_path / "study").exists()


@pytest.fixture
def flawed_pipeline(tmp_path):
    return write_json(tmp_path / "p.json", {"plugins": [str(FIXTURES / "flawed.so")], "substrates": {"a": "flawed"}})


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("abi", ["plugin interface", "Rebuild"]),
        ("fingerprint", ["debug", "Rebuild"]),
        ("unnamed", ["incomplete", "Set every member"]),
        ("kind", ["Did you mean 'substrate'?"]),
        ("schema", ["schema", "not valid JSON"]),
        ("cycle", ["$ref", "Write it out"]),
        ("table", ["incomplete", "every function"]),
        ("description", ["/outputs", "found 0"]),
    ],
)
def test_a_flawed_library_is_refused_by_name(flawed_pipeline, flaw, words):
    message = refusal("validate", flawed_pipeline, environment={"FLAW": flaw})
    assert all(word in message for word in ["flawed.so", *words]), message


def test_a_study_does_not_resume_with_another_version_of_a_plugin(tmp_path, flawed_pipeline):
    command = ["run", flawed_pipeline, "--out", tmp_path / "study"]
    squarc(*command)
    assert "version 1 of 'flawed', but version 2" in refusal(*command, environment={"FLAW": "version"})


def test_the_program_leaves_openblas_to_the_plugins():
    """Loaded before main, it would start a thread on every core and choose its own kernels."""
    libraries = subprocess.check_output(["ldd", PROGRAM], text=True)
    assert "libsqlite3" in libraries and "blas" not in libraries
