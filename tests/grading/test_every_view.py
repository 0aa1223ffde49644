"""One grade, wherever it is looked at."""

import csv
import re
from pathlib import Path

import pytest

import grader

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n'


def upload(classroom, *options, status=0):
    options = ("--platform", "canvas", "--out", "g.csv", *options)
    said = classroom.run("gradebook", "hw3", *options, status=status).stderr
    rows = list(csv.reader(Path("g.csv").read_text().splitlines()))
    return {row[1]: row[-1] for row in rows[1:] if row[1]}, said


def test_files_reach_the_web_pages_and_a_later_gradebook(classroom):
    classroom.issue()
    classroom.grade(classroom.answers("a.txt", "sam"))
    Path("a.txt").unlink()
    site = classroom.site()
    site.submit("JDoe", {"2a": "3"})
    site.submit("00123", {"1a": "0 1 2 3"})
    assert "3 graded" in site.get(site.instructor + "/report").text
    assert "4 of 4" in site.get(site.instructor).text
    scores, _ = upload(classroom, "--zero-missing")
    assert scores == {"4101": "1", "4102": "3", "4103": "4"}
    download = site.post(site.instructor, "/gradebook", {"platform": "canvas"})
    assert download.data == Path("g.csv").read_bytes()


def test_zero_missing_spares_running_extensions_and_excused_cells(classroom, clock):
    classroom.issue(DUE)
    classroom.run("extend", "hw3", "sam", "2027-02-09")
    clock("2027-02-03T00:00Z")
    assert upload(classroom, "--zero-missing")[0] == {"4101": "0", "4102": "0"}
    clock("2027-02-11T00:00Z")
    classroom.write("d.csv", "Student,ID,Section,hw3\nJ,4101,A,EX\nZ,4102,A,N/A\nS,4103,A,\n")
    scores, said = upload(classroom, "--zero-missing", "--template", "d.csv")
    assert scores == {"4103": "0"} and "excused" in said


def test_a_gradebook_names_the_held_and_fails(classroom):
    classroom.issue(DUE)
    classroom.write("t.csv", "time,id,2a\n2027-03-01 10:00,sam,3\n2027-01-01 10:00,JDoe,3\n")
    scores, said = upload(classroom, "t.csv", "--zero-missing", status=1)
    assert scores == {"4101": "1", "4102": "0"} and "Sam Lee" in said


def test_the_library_tells_its_caller_who_is_left_out(classroom):
    classroom.issue()
    results = grader.grade_class(Path("hw3"), [Path(classroom.answers("a.txt", "sam"))])
    with grader.Record(Path("hw3")) as record, pytest.warns(UserWarning, match="JDoe, 00123"):
        grader.write_gradebook(record, results.grades, "canvas")


def test_the_demos_pages_report_and_gradebook_agree(classroom):
    from site_visitor import Site

    classroom.run("demo")
    with grader.Record(Path("demo/issued")) as record:
        routes = {
            s.route for who in record.people.all() for s in record.history(who.id).submissions
        }
        assert routes == {"web", "file", "table"} and not grader.review(record)
    with open("demo/results/grades.csv", encoding="utf-8-sig") as file:
        scores = [round(float(row["score"]), 2) for row in csv.DictReader(file) if row["score"]]
    site = Site(Path("demo/issued"))
    listed = re.findall(r"<td>([\d.]+) of 20</td>", site.get(site.instructor).text)
    uploaded = [
        row[-1] for row in csv.reader(Path("demo/results/gradebook.csv").read_text().splitlines())
    ]
    assert len(scores) == 23
    for shown in (listed, uploaded[2:]):
        assert list(map(float, shown)) == pytest.approx(scores, abs=0.011)
    assert (
        site.get(site.instructor + "/report").text == Path("demo/results/report.html").read_text()
    )
