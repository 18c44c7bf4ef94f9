"""The examples run, and the schemas and the reference are those of the program."""

import json
import re

import jsonschema
import pytest
from support import FIXTURES, ROOT, run_study, squarc, summary

EXAMPLES = sorted((ROOT / "docs/examples").glob("*.json"))
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
# Examples that need the study of another.
PREREQUISITES = {"borrowed_predictor": "prediction_transfer"}


def schema(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())


def run_briefly(example, folder, *arguments):
    runs, evaluations = (2, 12) if '"learning"' in example.read_text() else (1, 2)
    budget = ["--set", f"/exploration/runs={runs}", "--set", f"/exploration/evaluations={evaluations}"]
    squarc("run", example, "--out", folder, *budget, *arguments)
    return folder


@pytest.mark.parametrize(
    ("option", "file"), [("--markdown", "docs/reference.md"), ("--schema", "schemas/pipeline.schema.json")]
)
def test_generated_files_are_current(option, file):
    assert squarc("plugins", option).stdout == (ROOT / file).read_text(), "run `make generated`"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.stem)
def test_an_example_runs_and_fits_the_schemas(tmp_path, example):
    arguments = []
    if example.stem in PREREQUISITES:
        source = run_briefly(example.with_stem(PREREQUISITES[example.stem]), tmp_path / "source")
        arguments = ["--set", f"/learning/from={json.dumps(str(source))}"]
    result = summary(run_briefly(example, tmp_path / "study", *arguments))
    assert result["complete"] and all(entry["failed"] < entry["evaluations"] for entry in result["ranking"])
    jsonschema.validate(result, schema("summary"))
    for pipeline in (result["pipeline"], json.loads(re.sub(r"(?m)^\s*//.*$", "", example.read_text()))):
        jsonschema.validate(pipeline, schema("pipeline"))


@pytest.mark.parametrize(
    "substrate", [{"type": "esn", "nodez": 3}, {"type": "esn", "leak_rate": {"min": 0, "max": 2}}, "ens"]
)
def test_the_editor_schema_catches_mistakes(substrate):
    assert not jsonschema.Draft7Validator(schema("pipeline")).is_valid({"substrates": {"a": substrate}})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)[^)\s]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_plugin_ranks(tmp_path):
    pipeline = {
        "plugins": [str(FIXTURES / "manual")],
        "substrates": {"mine": "neuron"},
        "exploration": {"evaluations": 50},
    }
    [entry] = summary(run_study(tmp_path, pipeline))["ranking"]
    assert entry["failed"] == 0 and entry["ranges"]["memory_capacity"]["max"] > 8
