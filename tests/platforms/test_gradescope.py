"""Runs the zip's own scripts on a mock of Gradescope's folders."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from zipfile import ZipFile

import pytest
import yaml

import grader
from grader.platforms.autograder import results_for
from grader.roster.reading import read_roster

ZOE = {"email": "Zoe.Muller@example.edu", "name": "Zoë", "id": 1}
DELE = {"email": "d@example.org", "name": "Dele", "id": 2, "sid": "00700981"}
POLICY = """due = 2027-02-01T23:59:00
timezone = "America/Chicago"
[policy]
attempts = 2
counts = "best"
late_penalty = 0.1
feedback = "full"
"""
# Stands in for uv, with no network: it unpacks the wheel and borrows this Python's libraries.
UV = f"""#!/bin/bash
if [ "$1" = venv ]; then exec "{sys.executable}" -m venv --without-pip "$4"; fi
site=$(echo "$4"/lib/python*/site-packages)
"{sys.executable}" -m zipfile -e "${{@: -1}}" "$site"
echo "{os.path.dirname(os.path.dirname(pytest.__file__))}" >"$site/libraries.pth"
"""


def unpack(folder, root):
    grader.export(folder, "gradescope", root / "autograder.zip")
    with ZipFile(root / "autograder.zip") as archive:
        archive.extractall(root / "source")
        for name in ("setup.sh", "run_autograder"):
            (root / "source" / name).chmod(archive.getinfo(name).external_attr >> 16)
    return root


@pytest.fixture(scope="module")
def folder(issue):
    return issue(POLICY)


@pytest.fixture(scope="module")
def root(folder, tmp_path_factory):
    root = unpack(folder, tmp_path_factory.mktemp("autograder"))
    (root / "uv").write_text(UV)
    (root / "uv").chmod(0o755)
    script(root, "setup.sh").check_returncode()
    return root


def script(root, name):
    env = {"AUTOGRADER_ROOT": str(root), "PATH": f"{root}:{os.environ['PATH']}"}
    return subprocess.run([root / "source" / name], cwd=root, env=env)


def submit(root, files, users=(ZOE,), time="2027-02-01T21:30:00-08:00", after=None):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for name, data in files.items():
        (root / "submission" / name).write_bytes(data.encode() if isinstance(data, str) else data)
    previous = [{"submission_time": time, "results": after}] if after else []
    metadata = {"created_at": time, "users": users, "previous_submissions": previous}
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    return root


def run(root):
    script(root, "run_autograder").check_returncode()
    return json.loads((root / "results" / "results.json").read_text())


def test_a_good_submission(root, folder, answers):
    results = run(submit(root, {"answers-1.txt": answers(folder, "00012345", ["2a"])}))
    assert results["score"] == 5 and results["output_format"] == "text"
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(5, 5), (0, 5)]


@pytest.mark.parametrize("files", [{}, {"answers.txt": b""}, {"answers.txt": bytes(range(256))}])
def test_an_empty_or_corrupt_submission(root, files):
    results = run(submit(root, files))
    assert results["score"] == 0 and "not marked" in results["output"]


def test_an_unknown_student(root, folder, answers):
    stranger = {"email": "who@example.org", "name": "Who"}
    results = run(submit(root, {"answers.txt": answers(folder, "00012345")}, [stranger]))
    assert results["score"] == 0 and "who@example.org" in results["output"]


def test_broken_metadata_still_gives_results(root):
    (submit(root, {}) / "submission_metadata.json").write_text("{")
    assert "not your fault" in run(root)["output"]


def test_the_uploaders_variant_is_used_whatever_the_file_says(root, folder, answers):
    results = results_for(submit(root, {"answers.txt": answers(folder, "00012345")}, [DELE]))
    assert results["score"] < 10 and "00700981" in results["output"]


@pytest.mark.parametrize("users", [[ZOE, DELE], [DELE, ZOE], []])
def test_a_group_or_a_test_run_goes_by_the_file(root, folder, answers, users):
    assert results_for(submit(root, {"a.txt": answers(folder, "00700981")}, users))["score"] == 10


def test_policy_holds_across_submissions(root, folder, answers):
    half, full = ({"a.txt": answers(folder, "00012345", wrong)} for wrong in (["2a"], []))
    first = results_for(submit(root, half))
    unreadable = results_for(submit(root, {"a.pdf": b"%PDF-1.7"}, after=first))
    late = results_for(submit(root, full, time="2027-02-02T06:30:00Z", after=unreadable))
    assert [results["score"] for results in (first, unreadable, late)] == [5, 5, 9]

    none = {"a.txt": "1a: 9"}
    second = results_for(submit(root, none, time="2027-02-02T05:40:00Z", after=first))
    third = results_for(submit(root, full, time="2027-02-02T05:50:00Z", after=second))
    assert third["score"] == 5 and "attempts" in third["output"]


def test_marks_wait_for_publication_by_default(issue, answers, tmp_path):
    folder = issue()
    results = results_for(submit(unpack(folder, tmp_path), {"a.txt": answers(folder, "00012345")}))
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert "10" not in results["output"]


def test_an_own_exercise_travels_with_the_zip(rosters, answers, tmp_path):
    course = tmp_path / "course"
    grader.init_course(course)
    quiz = course / "quiz.toml"
    grader.generate(quiz, read_roster(rosters / "gradescope_roster.csv"), course / "out", "s", ())
    text = answers(course / "out", "00012345").replace("quiz: hw3", "")
    (tmp_path / "root").mkdir()
    unpack(course / "out", tmp_path / "root")
    shutil.rmtree(course)
    tests = results_for(submit(tmp_path / "root", {"a.txt": text}))["tests"]
    assert any(".py" in test["name"] for test in tests)
    assert all(test["score"] == test["max_score"] for test in tests)


def test_the_same_answers_twice_use_one_attempt(root, folder, answers):
    results = None
    for minute, wrong in enumerate((["2a"], ["2a"], [])):
        files = {"a.txt": answers(folder, "00012345", wrong)}
        results = results_for(submit(root, files, time=f"2027-02-01T10:0{minute}Z", after=results))
    assert results["score"] == 10


def test_late_work_that_has_no_price_is_held(issue, answers, tmp_path):
    folder = issue("due = 2027-02-01T23:59:00Z")
    files = {"a.txt": answers(folder, "00012345")}
    results = results_for(submit(unpack(folder, tmp_path), files, time="2027-03-03T10:00Z"))
    assert results["score"] == 0 and "Held" in results["output"] and "tests" not in results


def test_a_release_shows_nothing_while_the_students_extension_runs(issue, answers, tmp_path):
    folder = issue("due = 2027-02-01T23:59:00Z")
    with grader.Record(folder) as record:
        grader.extend(record, "00012345", datetime(2999, 1, 1))
        grader.release(record, early=True)
    results = results_for(submit(unpack(folder, tmp_path), {"a.txt": answers(folder, "00012345")}))
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}


@pytest.mark.parametrize(("earlier", "wrong", "score"), [(["7.0"], ["1a"], 7), ([7, 7], [], 7)])
def test_a_failed_run_forgets_no_attempt_or_score(root, folder, answers, earlier, wrong, score):
    submit(root, {"a.txt": answers(folder, "00012345", wrong)})
    metadata = json.loads((root / "submission_metadata.json").read_text())
    runs = [{"score": value, "autograder_error": False} for value in earlier]
    runs.append({"score": 0, "autograder_error": True, "results": None})
    metadata["previous_submissions"] = [
        run | {"submission_time": f"2027-01-2{day}T10:00:00-08:00"} for day, run in enumerate(runs)
    ]
    (root / "submission_metadata.json").write_text(json.dumps(metadata))
    assert results_for(root)["score"] == score


def test_gradescopes_export_gives_the_same_grade_here(root, folder, answers, tmp_path):
    half, full = ({"a.txt": answers(folder, "00012345", wrong)} for wrong in (["2a"], []))
    first = results_for(submit(root, half))
    late = results_for(submit(root, full, time="2027-02-02T06:30:00Z", after=first))
    listed = {"submission_7": {":results": first, ":history": [{":results": late}]}}
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("assignment_1_export/submission_7/a.txt", full["a.txt"])
        archive.writestr("assignment_1_export/submission_metadata.yml", yaml.safe_dump(listed))
    results = grader.grade_class(folder, [tmp_path / "export.zip"], dry_run=True)
    assert [grade.score for grade in results.grades.marked()] == [late["score"]] == [9]
    assert not results.unmatched
