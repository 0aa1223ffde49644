"""One test for each ruling on a class."""

import csv
import json
from pathlib import Path

import grader

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n[policy]\nlate_penalty = 0.25'
RIGHT = {"1a": "0 1 2 3", "2a": "3"}


def grades_csv():
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def test_ids_match_in_any_case_and_keep_their_zeros(classroom):
    classroom.write("roster.csv", "id\n JDoe \n00123\n")
    classroom.run("generate", str(classroom.quiz()), "--roster", "roster.csv", "--out", "hw3")
    classroom.answers("in/a.txt", "jdoe")
    classroom.answers("in/b.txt", "00123")
    rows, unmatched = classroom.grade("in", "--out", "out", "--junit", "out/report.xml")
    assert {name: row["score"] for name, row in rows.items()} == {"JDoe": 4, "00123": 4}
    assert not unmatched
    assert list(grades_csv()) == ["JDoe", "00123"]
    assert "hw3.00123" in Path("out/report.xml").read_text()
    assert Path("out/feedback/00123.html").exists()
    assert "student: 00123" in Path("hw3/students/00123/answers.txt").read_text()


def test_good_empty_and_corrupt_files_each_get_a_row(classroom):
    classroom.issue()
    classroom.answers("in/jdoe.txt", "jdoe")
    classroom.write("in/00123.txt", "")
    classroom.write("in/sam.txt", bytes(range(256)) * 4)
    rows, _ = classroom.grade("in", "--out", "out")
    assert [row["status"] for row in rows.values()] == ["graded", "unreadable", "unreadable"]
    assert "empty" in rows["00123"]["notes"][0]
    assert "not text" in rows["sam"]["notes"][0]
    assert [row["score"] for row in grades_csv().values()] == ["4", "", ""]


def test_the_uploader_counts_over_the_name_in_the_file(classroom):
    classroom.issue(questions=classroom.drawn)
    key = classroom.shown()[0]["parts"][0]["answer"]
    classroom.zip("in.zip", {"doejane_4101_88_answers.txt": f"student: sam\n1a: {key}"})
    rows, _ = classroom.grade("in.zip")
    assert (rows["JDoe"]["score"], rows["sam"]["status"]) == (1, "missing")
    assert "says student: sam" in rows["JDoe"]["notes"][0]


def test_a_fixed_key_lists_changed_scores_and_keeps_overrides(classroom):
    classroom.issue_own(formats=["md"])
    classroom.answers("in/a.txt", "jdoe", "1a: 49\n1b: 98")
    classroom.answers("in/b.txt", "zoe", "1a: 14\n1b: 28")
    classroom.answers("in/c.txt", "sam", "1a: 14\n1b: 28")
    classroom.run("override", "hw3", "sam", "1a", "0.75", "--reason", "Appeal")
    module = Path("own/square.py")
    module.write_text(module.read_text().replace("side * 2", "side ** 2"))

    stopped = classroom.process("grade", "hw3", "in", "--out", "out", status=2)
    assert "issued as 14, but today's solver gives 49" in stopped.stderr
    assert "--accept-keys" in stopped.stderr
    assert not stopped.stdout and not Path("out").exists()

    data = json.loads(classroom.process("grade", "hw3", "in", "--accept-keys", "--json").stdout)
    changes = [tuple(change.values()) for change in data["changes"]]
    assert changes == [("JDoe", 1, 2, ["1a"]), ("00123", 2, 1, ["1a"])]
    assert [row["score"] for row in data["students"]] == [2, 1, 1.75]
    assert "49" in Path("hw3/instructor/solutions/sam/solution.md").read_text()
    assert [part["answer"] for part in classroom.shown()[0]["parts"]] == ["49", "98"]


def test_lateness_is_measured_in_the_quiz_zone_until_an_extension(classroom):
    classroom.issue(DUE)
    classroom.submit("JDoe", "2027-02-02T05:30:00+00:00", RIGHT)
    classroom.submit("sam", "2027-02-02T06:30:00+00:00", RIGHT)
    rows, _ = classroom.grade()
    assert (rows["JDoe"]["score"], rows["sam"]["score"], rows["sam"]["days_late"]) == (4, 3, 1)
    classroom.run("extend", "hw3", "sam", "2027-02-02T00:45")
    assert classroom.grade()[0]["sam"]["score"] == 4


def test_the_same_answers_sent_again_late_cost_nothing(classroom):
    classroom.issue(DUE)
    classroom.submit("sam", "2027-02-01T23:50:00-06:00", RIGHT)
    classroom.submit("sam", "2027-02-02T00:10:00-06:00", RIGHT)
    row = classroom.grade()[0]["sam"]
    assert (row["score"], row["penalty"], row["attempts"]) == (4, 0, 2)


def test_issued_variants_survive_other_random_streams_and_new_students(classroom, monkeypatch):
    quiz = str(classroom.quiz(questions=classroom.drawn))
    common = ("generate", quiz, "--format", "none", "--seed", "x", "--students")
    classroom.run(*common, "2", "--out", "hw3")
    issued = classroom.shown()
    classroom.process(*common, "2", "--out", "again", PYTHONHASHSEED="4242")
    assert [row["parts"] for row in classroom.shown("again")] == [row["parts"] for row in issued]

    from grader.issuing import class_papers

    draw = class_papers.draw_variants
    monkeypatch.setattr(class_papers, "draw_variants", lambda record, who: draw(record, who + "!"))
    classroom.run(*common, "3", "--out", "hw3")
    assert classroom.shown()[:2] == issued
    assert len(classroom.shown()) == 3


def test_names_and_answers_stay_text(classroom, monkeypatch):
    name = "=1+1 <script>alert(1)</script>\n::error::x ##[error]y"
    classroom.issue(students=[grader.Student("::error::z", name)])
    classroom.answers("a.txt", "::error::z", "1a: <script>alert(2)</script>\n\n::error::w\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    log = classroom.run("grade", "hw3", "a.txt", "--out", "out").output
    log += classroom.run("check", "a.txt", status=1).output + classroom.run("show", "hw3").output
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())
    assert "##[" not in log
    assert grades_csv()["::error::z"]["name"] == f"'{name}"
    [page] = Path("out/feedback").iterdir()
    assert "<script>alert" not in page.read_text()
    classroom.answers("a.txt", "::error::z", "<script>x</script>\n1a: 1")
    classroom.run("grade", "hw3", "a.txt", "--github")
    assert r"\<script\>" in Path("summary.md").read_text()


def test_odd_ids_write_nowhere_else_and_overwrite_nothing(classroom):
    ids = ["../x", "../../y", "/z", "Ann", "ann", "con", ".", "a\\b"]
    classroom.issue(students=[grader.Student(name) for name in ids])
    folders = [path.name for path in Path("hw3/students").iterdir()]
    assert len({name.casefold() for name in folders}) == len(ids)
    assert sorted(path.name for path in Path("hw3").iterdir()) == ["instructor", "students"]
    assert [path.name for path in Path("..").iterdir()] == ["course"]
    for path in Path("hw3/students").glob("*/answers.txt"):
        path.write_text(path.read_text().replace("\n2a: ", "\n2a: 3"))
    rows, unmatched = classroom.grade("hw3/students", "--out", "out")
    assert [(row["id"], row["score"], row["notes"]) for row in rows.values()] == [
        (name, 1, []) for name in ids
    ]
    assert not unmatched
    assert sorted(path.stem for path in Path("out/feedback").iterdir()) == sorted(folders)
