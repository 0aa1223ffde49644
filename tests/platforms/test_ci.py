import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from click.testing import CliRunner
from junitparser import JUnitXml

import grader
from grader.cli import main
from grader.store.record import Record


@pytest.fixture(scope="module")
def folder(issue):
    return issue()


@pytest.fixture(scope="module")
def ci(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("ci")
    grader.export(folder, "ci", out)
    return out


def run(command, cwd):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": str(cwd / "summary.md")}
    return subprocess.run(["bash", "-c", command], cwd=cwd, env=env, capture_output=True, text=True)


def last_command(workflow):
    return workflow.read_text().rpartition("- run: ")[2].splitlines()[0]


def test_workflows_pass_actionlint(ci):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on PATH")
    workflows = sorted(ci.glob("*/.github/workflows/*.yml"))
    result = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (len(workflows), result.returncode, result.stdout) == (2, 0, "")


def test_students_get_no_record_and_no_solver(ci):
    [wheel] = (ci / "student").rglob("*.whl")
    others = {path.name for path in (ci / "student").rglob("*") if path.is_file()} - {wheel.name}
    assert others == {"check.yml", ".gitlab-ci.yml", "requirements.txt"}
    assert not [name for name in ZipFile(wheel).namelist() if name.startswith("grader/exercises/")]
    assert "grader" not in (ci / "student/.grader/requirements.txt").read_text()


def test_the_packed_record_holds_no_link(folder, ci):
    packed = (ci / "instructor/quiz/instructor/record.sqlite").read_bytes()
    with Record(folder) as record:
        links = [record.links.of("s", student.id) for student in record.people.all()]
    assert links and not [link for link in links if link[3:].encode() in packed]


def test_the_students_job_annotates_an_unreadable_line(folder, ci, answers, tmp_path):
    text = answers(folder, "00012345", wrong=["2a"]).replace("2a: ", "2a: [1, (")
    (tmp_path / "answers.txt").write_text(text)
    result = run(last_command(ci / "student/.github/workflows/check.yml"), tmp_path)
    assert result.returncode == 1
    assert f"file=answers.txt,line={len(text.splitlines())}" in result.stdout


def test_the_instructors_job_clones_and_marks(folder, ci, answers, tmp_path):
    job = shutil.copytree(ci / "instructor", tmp_path / "job")
    (tmp_path / "answers.txt").write_text(answers(folder, "00012345", wrong=["2a"]))
    commit = "git -c user.name=t -c user.email=t@example.edu commit -qm answers"
    assert run(f"git init -q && git add answers.txt && {commit}", tmp_path).returncode == 0
    listing = f"00012345 {tmp_path.as_uri()}\r\n20481177\r\n20475560 {(tmp_path / 'gone').as_uri()}"
    (job / "repositories.txt").write_text(listing, "utf-8-sig")

    result = run(last_command(job / ".github/workflows/grade.yml"), job)
    assert result.returncode == 1 and "repository of 20475560" in result.stderr
    cases = [case for suite in JUnitXml.fromfile(str(job / "results/report.xml")) for case in suite]
    assert [case.is_passed for case in cases if "00012345" in case.classname] == [True, False]
    assert "00012345" in (job / "summary.md").read_text()

    grader.export(folder, "ci", job.rename(tmp_path / "instructor").parent)
    kept = (tmp_path / "instructor/repositories.txt").read_text().splitlines()
    assert kept == [*listing.splitlines(), "20490312", "00700981"]


def test_the_packed_record_holds_no_instructor_secret(folder, tmp_path):
    secret = grader.instructor_link(folder).rpartition("/")[2]
    CliRunner().invoke(main, ["export", str(folder), "ci", "--out", str(tmp_path / "ci")])
    packed = (tmp_path / "ci/instructor/quiz/instructor/record.sqlite").read_bytes()
    assert len(secret) > 20
    assert secret.encode() not in packed


def test_an_internal_repository_is_not_taken_for_private(ci):
    workflow = yaml.safe_load((ci / "instructor/.github/workflows/grade.yml").read_text())
    guard = workflow["jobs"]["grade"]["steps"][0]
    assert guard["if"] == "${{ github.event.repository.visibility != 'private' }}"
    assert run(guard["run"], ci).returncode == 1


def test_indirect_libraries_are_pinned_too(ci):
    pins = (ci / "instructor/.grader/requirements.txt").read_text().split()
    assert {f"{name}=={version(name)}" for name in ("flask", "werkzeug", "markupsafe")} < set(pins)
    assert not [pin for pin in pins if pin.startswith(("pytest", "colorama"))]
