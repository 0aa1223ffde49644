"""A record of each released format must open whole. Never regenerate these samples."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli import main

RECORDS = Path(__file__).parents[1] / "samples" / "records"


@pytest.mark.parametrize("sample", sorted(RECORDS.iterdir()), ids=lambda path: path.name)
def test_a_stored_record_shows_and_grades_as_it_did(sample, tmp_path):
    issued = shutil.copytree(sample, tmp_path / "issued")

    def run(command):
        result = CliRunner().invoke(main, [command, str(issued), "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["students"]

    expected = json.loads((sample / "expected.json").read_text("utf-8"))
    assert {s["id"]: [p["answer"] for p in s["parts"]] for s in run("show")} == expected["keys"]
    assert {s["id"]: s["score"] for s in run("grade")} == pytest.approx(expected["scores"])
