import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from grader.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def run(command):
    result = CliRunner().invoke(main, shlex.split(command)[1:])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_tutorial_builds_an_exercise_from_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "writing-exercises.md").read_text("utf-8")
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page, re.DOTALL):
        Path(name).write_text(text, "utf-8")
    commands = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines()
    solved, verified, _ = map(run, commands)
    assert "[-1.0190, -0.3397, 1.3587]" in solved
    assert "1 of 1 exercises pass" in verified
    assert "Batch normalisation" in Path("issued/students/s003/sheet.html").read_text("utf-8")


def test_the_starter_course_works_and_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("grader init course")
    run("grader verify course/exercises/weight_decay.py --variants 20")
    quizzes = sorted({*Path("course").rglob("*.toml")} - {Path("course/course.toml")})
    assert len(quizzes) == 4
    for quiz in quizzes:
        run(f"grader generate {quiz} --roster course/roster.csv --out {quiz.stem}")
        assert Path(quiz.stem, "students/zmuller/sheet.html").is_file()
    run("grader generate course/course.toml --out term")
    assert len(list(Path("term/students").glob("*/zmuller/sheet.html"))) == 4
    assert "Zoë Müller" in run("grader totals term")
    assert CliRunner().invoke(main, ["init", "course"]).exit_code == 2


def test_every_command_has_an_example():
    for name in main.list_commands(None):
        assert f"  grader {name}" in run(f"grader {name} --help").partition("Example")[2]
