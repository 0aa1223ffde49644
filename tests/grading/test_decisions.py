import getpass
import re
from pathlib import Path

import pytest

import grader

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n'
WRONG = {"1a": "9 9 9 9", "2a": "5"}


def test_an_override_belongs_to_the_answer_that_it_judged(classroom, clock):
    classroom.issue()
    site = classroom.site()
    site.submit("sam", WRONG)
    classroom.run("override", "hw3", "sam", "1a", "0.5", "--reason", "Some method")
    site.submit("sam", {"1a": "[9, 9, 9, 9]", "2a": "3"})
    assert classroom.score("sam") == 1.5
    site.submit("sam", {"1a": "0 1 2 3", "2a": "3"})
    row = classroom.row("sam")
    assert row["score"] == 4 and "lapsed" in " ".join(row["notes"])


def test_an_override_from_a_stale_page_is_refused(classroom, clock):
    classroom.issue()
    site = classroom.site()
    site.submit("sam", WRONG)
    page = site.get(f"{site.instructor}/student?id=sam").text
    shown = re.search(r'name="attempt" value="(.*?)"', page)[1]
    site.submit("sam", {"1a": "0 1 2 3"})
    form = {"action": "override", "label": "1a", "score": "1", "reason": "x", "attempt": shown}
    assert site.adjust("sam", **form).status_code == 400
    assert classroom.score("sam") == 3


def test_an_override_is_shown_as_one_everywhere(classroom, clock):
    classroom.issue()
    site = classroom.site()
    site.submit("sam", WRONG)
    classroom.run("override", "hw3", "sam", "2a", "1", "--reason", "Right on paper")
    classroom.run("override", "hw3", "jdoe", "total", "2.5", "--reason", "Oral exam")
    classroom.run("release", "hw3")
    classroom.grade("--out", "R", "--junit", "R/r.xml")
    for student, words in {"sam": "Right on paper", "JDoe": "Oral exam"}.items():
        pages = [
            Path(f"R/feedback/{student}.html").read_text(),
            site.get(site.link(student) + "/results").text,
            site.get(f"{site.instructor}/student?id={student}").text,
        ]
        score = "1 of 4" if student == "sam" else "2.5 of 4"
        assert all(words in page and score in page and "et by staff" in page for page in pages)
        assert words in Path("R/grades.csv").read_text() and words in Path("R/r.xml").read_text()
    assert re.search(r"(?s)>2a</th>.*>100%</td>", site.get(site.instructor + "/report").text)


def test_an_extension_can_run_to_the_end_of_the_calendar(classroom, clock):
    classroom.issue(f"{DUE}[policy]\nlate_days = 3\nlate_penalty = 0.1")
    assert "9999-12-31" in classroom.run("extend", "hw3", "sam", "9999-12-31").stdout
    clock("2028-01-01T00:00Z")
    site = classroom.site()
    assert site.submit("sam", {"2a": "3"}).status_code == 303
    classroom.run("release", "hw3")
    for path in ("", "/report", "/student?id=sam"):
        assert site.get(site.instructor + path).status_code == 200
    classroom.run("gradebook", "hw3", "--platform", "canvas", "--out", "g.csv")
    assert classroom.score("sam", "--out", "R") == 1 and classroom.history("sam")


def test_the_issuing_computers_zone_is_stored_and_named(classroom):
    quiz = str(classroom.quiz("due = 2027-02-01T23:59:00"))
    issue = ("generate", quiz, "--students", "1", "--out", "hw3")
    assert "Asia/Tokyo" in classroom.process(*issue, TZ="Asia/Tokyo").stderr
    assert "Applied" not in classroom.process(*issue, TZ="America/Denver").stderr
    site = classroom.site()
    assert "New deadline (Asia/Tokyo)" in site.get(f"{site.instructor}/student?id=s001").text
    site.adjust("s001", action="extend", due="2027-02-03T09:00")
    assert "09:00:00 Asia/Tokyo" in site.get(site.link("s001")).text
    with grader.Record(Path("hw3")) as record:
        assert grader.deadline(record, "s001").isoformat() == "2027-02-03T09:00:00+09:00"


def test_attempts_can_be_granted_and_extensions_undone_and_looked_up(classroom, clock):
    classroom.issue(f"{DUE}[policy]\nattempts = 1")
    site = classroom.site()
    site.submit("sam", WRONG)
    said = classroom.run("extend", "hw3", "sam", "2027-02-09", "--reason", "Flu", "--by", "Ada")
    assert "--attempts" in said.stdout
    classroom.run("extend", "hw3", "sam", "--undo")
    classroom.run("extend", "hw3", "sam", "--attempts", "1")
    assert site.submit("sam", {"2a": "3"}).status_code == 303
    clock("2027-02-03T00:00Z")
    assert "deadline has passed" in site.get(site.link("sam")).text
    assert [(e["kind"], e["author"], e["state"]) for e in classroom.history("sam")] == [
        ("submission", "sam", ""),
        ("extension", "Ada", "undone"),
        ("undo", getpass.getuser(), ""),
        ("extension", getpass.getuser(), ""),
        ("submission", "sam", "counts"),
    ]
    assert "Flu" in classroom.run("history", "hw3", "sam").stdout
    assert "Flu" in site.get(f"{site.instructor}/student?id=sam").text


@pytest.mark.parametrize("what", [["in/a.txt"], ["in"], ["sam"], ["--submission", "1"]])
def test_withdrawn_work_stays_out_until_that_is_undone(classroom, what):
    classroom.issue()
    classroom.grade(classroom.answers("in/a.txt", "sam"))
    classroom.run("withdraw", "hw3", *what, "--reason", "Not his")
    assert classroom.score("sam", "in") == "missing"
    assert [event["state"] for event in classroom.history("sam")] == ["withdrawn", ""]
    classroom.run("undo", "hw3", "2")
    assert classroom.score("sam") == 4
    assert "undone already" in classroom.run("undo", "hw3", "2", status=2).stderr
    assert "no decision 1" in classroom.run("undo", "hw3", "1", status=2).stderr


def test_work_that_matches_nobody_waits_for_an_owner(classroom):
    classroom.issue()
    classroom.grade(classroom.answers("a.txt", "smaa"))
    [case] = classroom.review()
    assert (case["student"], case["kind"]) == (None, "owner")
    undo = classroom.run("review", "hw3", "--decide", "student=sam").stdout
    assert classroom.score("sam", "a.txt") == 4 and not classroom.review()
    classroom.run(*undo.rpartition("grader ")[2].split())
    assert classroom.score("sam") == "missing" and classroom.review() == [case]


def test_the_queue_is_decided_on_the_web_and_only_once(classroom, clock):
    classroom.issue(DUE)
    rows = "".join(f"2027-02-05 10:00,{student},3\n" for student in ("sam", "JDoe"))
    classroom.grade(classroom.write("t.csv", f"time,id,2a\n{rows}"))
    site = classroom.site()
    assert "2 cases wait" in site.get(site.instructor).text
    cases = re.findall(r'name="case" value="(.*?)"', site.get(site.instructor + "/review").text)
    form = {"case": cases[:2], "choice": "penalty", "value-penalty": "50"}
    assert site.post(site.instructor, "/review", form).status_code == 303
    again = site.post(site.instructor, "/review", form | {"choice": "refuse"})
    assert again.status_code == 400 and "decided already" in again.text
    assert classroom.score("sam") == classroom.score("JDoe") == 0.5


def test_overrides_follow_a_change_of_points(classroom):
    classroom.issue()
    classroom.run("override", "hw3", "sam", "1a", "1.5", "--reason", "Half")
    classroom.run("override", "hw3", "jdoe", "total", "3", "--reason", "Oral exam")
    quiz = Path("hw3.toml")
    quiz.write_text(quiz.read_text().replace("points = 3", "points = 39"))
    classroom.run("generate", "hw3.toml", "--out", "hw3")
    assert (classroom.score("sam"), classroom.score("JDoe")) == (19.5, 30)


@pytest.mark.parametrize("counts", ["first", "last"])
def test_a_make_up_counts_over_an_absent_zero_or_an_earlier_paper(classroom, clock, counts):
    classroom.issue(f'{DUE}[policy]\ncounts = "{counts}"')
    site = classroom.site()
    site.submit("JDoe", WRONG)
    classroom.run("override", "hw3", "sam", "total", "0", "--reason", "Absent")
    classroom.run("release", "hw3", "--early")
    for student in ("sam", "JDoe"):
        classroom.run("extend", "hw3", student, "2027-02-09")
        body = "".join(f"{label}: {key}\n" for label, key in site.keys(student).items())
        assert classroom.score(student, classroom.answers(f"{student}.txt", student, body)) == 4
