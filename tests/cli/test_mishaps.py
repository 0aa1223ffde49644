"""Slips at the command line must cost no file, no submission and no key."""

from pathlib import Path

import pytest

import grader


@pytest.mark.parametrize(
    "args",
    [
        ("grade", "hw3", "--junit", "in/a.txt", "in/b.txt"),
        ("grade", "hw3", "in", "--junit", "hw3/instructor/record.sqlite"),
        ("check", "in/a.txt", "--junit", "in/a.txt"),
        ("report", "hw3", "--out", "in/a.txt", "in/b.txt"),
    ],
)
def test_a_report_replaces_no_other_file(classroom, args):
    classroom.issue()
    classroom.answers("in/a.txt", "jdoe")
    classroom.answers("in/b.txt", "sam")
    assert "not replaced" in classroom.run(*args, status=2).stderr
    rows, _ = classroom.grade("in")
    assert rows["JDoe"]["score"] == rows["sam"]["score"] == 4


def test_a_report_replaces_an_earlier_one_but_stays_out_of_the_handout(classroom):
    classroom.issue()
    classroom.run("grade", "hw3", "--junit", "report")
    classroom.run("grade", "hw3", classroom.answers("a.txt", "sam"), "--junit", "report")
    assert 'name="1a"' in Path("report").read_text()
    classroom.run("grade", "hw3", "--junit", "hw3/students/marks.xml", status=2)
    assert not Path("hw3/students/marks.xml").exists()


@pytest.mark.parametrize("body", ["1a: " + "1" * 1_100_000, "\n" * 21_000], ids=["bytes", "lines"])
@pytest.mark.parametrize("named", ["in/big.txt", "in", "in.zip"])
def test_a_file_over_the_limits_is_unreadable_not_missing(classroom, body, named):
    classroom.issue()
    big = Path(classroom.answers("in/big.txt", "sam", body))
    classroom.zip("in.zip", {"big.txt": big.read_bytes()})
    rows, unmatched = classroom.grade(named)
    assert (rows["sam"]["status"], unmatched) == ("unreadable", {})


def test_holding_keys_back_rewrites_feedback_of_every_format(classroom):
    classroom.issue()
    grade = ("grade", "hw3", classroom.answers("a.txt", "sam", "1a: 9 9 9 9"), "--out", "results")
    page = Path("results/feedback/sam.md")
    classroom.run(*grade, "--format", "md")
    held = page.read_text()
    classroom.run("release", "hw3")
    classroom.run(*grade, "--format", "md")
    assert page.read_text() != held
    classroom.run("release", "hw3", "--undo")
    classroom.run(*grade)
    assert page.read_text() == held


def test_an_emptied_record_is_not_refilled_with_other_keys(classroom):
    classroom.issue(questions=classroom.drawn)
    Path("hw3/instructor/record.sqlite").write_bytes(b"")
    for args in (("grade", "hw3"), ("generate", "hw3.toml", "--students", "1", "--out", "hw3")):
        assert "Restore a backup" in classroom.run(*args, status=2).stderr


def test_an_export_does_not_replace_the_quiz_file(classroom):
    classroom.issue()
    classroom.run("export", "hw3", "moodle", "--out", "hw3.toml", status=2)
    assert "[[question]]" in Path("hw3.toml").read_text()


@pytest.mark.parametrize(
    ("early", "score"), [("0 1 2 3", 4), ("(0; 1; 2; 3.0)", 4), ("0 1 2 9", 3), ("?", 3), ("", 3)]
)
def test_respelling_an_answer_does_not_make_it_late(classroom, early, score):
    classroom.issue("due = 2027-02-01T23:59:00Z\n[policy]\nlate_penalty = 0.25")
    classroom.submit("sam", "2027-02-01T23:50:00+00:00", {"1a": early, "2a": "3"})
    classroom.submit("sam", "2027-02-02T00:10:00+00:00", {"1a": "[0, 1, 2, 3]", "2a": "3.0"})
    assert classroom.grade()[0]["sam"]["score"] == score


@pytest.mark.parametrize("out", ["hw3/students", "hw3/students/sam/next"])
def test_no_quiz_is_issued_inside_a_handout(classroom, out):
    classroom.issue()
    with pytest.raises(grader.InputError, match="handed to students"):
        grader.generate(Path("quiz.toml"), grader.numbered_students(1), Path(out))
    assert not list(Path("hw3/students").rglob("*.sqlite"))


def test_every_blank_file_comes_back_to_its_own_student(classroom):
    ids = ["a", "a #1", "a #2", "a'", '"a" b"', "ａ", "ｓ０１", "s02"]
    classroom.issue(students=[grader.Student(name) for name in ids])
    blanks = sorted(Path("hw3/students").glob("*/answers.txt"))
    Path("in").mkdir()
    for number, blank in enumerate(blanks):
        text = blank.read_text("utf-8").replace("2a: ", "2a: 3").replace(": s02", ": ｓ０２")
        Path(f"in/{number}.txt").write_text(text, "utf-8")
    rows, _ = classroom.grade("in")
    assert {name: row["score"] for name, row in rows.items()} == dict.fromkeys(ids, 1)
