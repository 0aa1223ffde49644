import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader import InputError
from grader.issuing.quiz_file import QuizFile

ONE = '[[question]]\nexercise = "conv.1d"\n'


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        (ONE + '[[question]]\nexercise = "conv1d"', 4, "did you mean conv.1d?"),
        (ONE + "pionts = 2", 3, "did you mean points?"),
        (ONE + 'points = "2"', 3, "points must be a number, not text in quotes"),
        (ONE + "points = -1", 3, "points must be a number >= 0"),
        (ONE + "points = nan", 3, "points must be a number"),
        (ONE + "points = 1,5", 3, "points = 1.5"),
        (ONE + 'difficulty = "eazy"', 3, "did you mean easy?"),
        (ONE + "givens = { signl = [1] }", 3, "did you mean signal?"),
        (ONE + ONE + "[question.givens]\nsignal = []", 5, "signal"),
        (ONE + "due = 2027-02-01", 3, "move it to the top"),
        (ONE + "pick = 2", 3, "Cannot pick 2 of 1"),
        (ONE + 'exercise = "conv.2d"\n', 3, "set twice"),
        ('[[question]]\npool = ["conv.1d", "pool.1"]', 2, "did you mean pool.1d?"),
        ('[[question]]\nexercise = "mine.py"', 2, "There is no file"),
        ("[[question]]\npoints = 1", 1, "needs either"),
        ('[question]\nexercise = "conv.1d"', 1, "double brackets"),
        ('id = "a"\n[[questions]]\nexercise = "conv.1d"', 2, "did you mean question?"),
        ('preset = "cs54"\n' + ONE, 1, "did you mean cs540?"),
        ("[conventions]\nkernel_flp = true\n" + ONE, 2, "did you mean kernel_flip?"),
        ('timezone = "America/Chicgo"\n' + ONE, 1, "did you mean America/Chicago?"),
        ('due = "next Monday"\n' + ONE, 1, "2027-02-01T23:59:00"),
        ("title = “Homework”\n" + ONE, 1, "straight quotes"),
        ("[policy]\nlate_penalty = 10\n" + ONE, 2, "<= 1"),
        ("[policy]\nlate_penalty = 0.1\n" + ONE, 2, "needs a deadline"),
        ('[policy]\ndrop = ["2a"]\n' + ONE, 2, "no 2a to drop"),
        ('[policy]\ncounts = "bets"\n' + ONE, 2, "did you mean best?"),
        ('instructions = """\n[[question]]\n"""\n' + ONE + "pionts = 1", 6, "points?"),
    ],
)
def test_a_refusal_names_the_line_and_the_remedy(classroom, text, line, remedy):
    with pytest.raises(InputError) as refusal:
        QuizFile(Path(classroom.write("q.toml", text))).try_questions()
    assert str(refusal.value).startswith(f"q.toml, line {line}: ")
    assert remedy in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_windows_files_read_the_same(classroom, encoding):
    text = f'title = "Übung 3"\n{ONE}'.replace("\n", "\r\n")
    assert QuizFile(Path(classroom.write("q.toml", text.encode(encoding)))).quiz.title == "Übung 3"


@pytest.mark.parametrize(
    "due", ["2027-02-01", '"2027-02-01 23:59:59"', "2027-02-01T23:59:59", "2027-02-02T05:59:59Z"]
)
def test_spellings_of_one_deadline(classroom, due):
    quiz = QuizFile(classroom.quiz(f'due = {due}\ntimezone = "America/Chicago"')).quiz
    assert quiz.localize(quiz.due) == datetime(2027, 2, 2, 5, 59, 59, tzinfo=UTC)


def test_a_bad_quiz_writes_nothing(classroom):
    classroom.write("q.toml", "")
    result = classroom.run("generate", "q.toml", "--students", "1", "--out", "hw3", status=2)
    assert "[[question]]" in result.stderr
    assert not Path("hw3").exists()


def test_a_key_too_long_to_type_is_refused_but_can_be_solved(classroom):
    signal = [-1234.125] * 990
    quiz = classroom.quiz(
        questions=f'{ONE}givens = {{ signal = {signal}, kernel = [1], padding = "valid" }}'
    )
    with pytest.raises(InputError, match=r"line 5: Nobody could answer output .* 10,000"):
        QuizFile(quiz).try_questions()
    givens = [f"--given=signal={signal}", "--given=kernel=[1]", '--given=padding="valid"']
    solved = json.loads(classroom.run("solve", "conv.1d", *givens, "--json").stdout)
    assert solved["steps"]["output"] == signal
