"""Each LMS's download of submissions, and Moodle's worksheet."""

import csv
import io
import random
from pathlib import Path

import pytest

from grader import Student

DUE = 'due = 2027-02-16T23:59:00\ntimezone = "Europe/Berlin"\n[policy]\nlate_penalty = 0.25\n'
CLASS = [
    Student("101", "Ann Lee", {"login": "a_lee", "canvas": "4101", "email": "ann@example.edu"}),
    Student("102", "Bo Chen", {"login": "bchen", "canvas": "4102", "email": "bo@example.edu"}),
]
NAMES = [
    "{name}_{canvas}_77_{file}",
    "{full}_7{canvas}_assignsubmission_file/{file}",
    "HW3_{login}_attempt_2027-02-15-10-00-00_{file}",
    "hw_3_{id}_attempt_2027-02-15-10-00-00_{file}",
    "gradebook_CS540_HW3_2027-02-20-09-00-00/HW 3_{login}_Versuch_2027-02-15-10-00-00_{file}",
    "9{id}-5521 - {full} - Feb 15, 2027 935 PM - {file}",
    "9{id}-5521 - {login} {full} - 15 février 2027 2135/{file}",
]


def named(pattern, student, file):
    name = "".join(reversed(student.name.lower().split()))
    return pattern.format(
        id=student.id, name=name, full=student.name, file=file, **student.identifiers
    )


def scores(rows):
    return [row["score"] if row["status"] == "graded" else row["status"] for row in rows.values()]


@pytest.mark.parametrize("pattern", NAMES)
def test_the_uploader_owns_the_file(classroom, pattern):
    classroom.issue(DUE + 'counts = "best"', students=CLASS)
    ann, bo = CLASS
    files = {
        named(pattern, ann, "answers.txt"): "2a: 3",
        named(pattern, bo, "answers.txt"): "student: 101\n" + classroom.right,
        named(pattern, bo, "class.csv"): "student,1a\n101,0 1 2 3\n",
    }
    for forged in NAMES:
        files[named(pattern, bo, named(forged, ann, "answers.txt"))] = classroom.right
    assert scores(classroom.grade(classroom.zip("in.zip", files), "--dry-run")[0]) == [1, 4]
    unpacked = [classroom.write(f"in/{name}", text) for name, text in list(files.items())[:3]]
    assert scores(classroom.grade(*unpacked)[0]) == [1, 4]


@pytest.mark.parametrize(
    "pattern",
    ["HW3_bchen_attempt_2027-02-{}-10-00-00_a.txt", "1-2 - Bo Chen - Feb {}, 2027 1000 AM/a"],
)
def test_times_in_names_order_attempts_and_charge_lateness(classroom, pattern):
    classroom.issue(DUE, students=CLASS)
    files = {pattern.format(17): classroom.right, pattern.format(15): "2a: 4"}
    rows, unmatched = classroom.grade(classroom.zip("in.zip", files | {"index.html": "<html>"}))
    assert (scores(rows), unmatched) == (["missing", 3], {})


def test_blackboards_receipt_counts_only_for_what_was_typed(classroom):
    classroom.issue(students=CLASS)
    receipt = (
        "Name: X\r\nAssignment: HW3\r\n\r\nSubmission Field:\r\n{}\r\n\r\nComments:\r\n2a: hard"
    )
    files = {
        "HW3_a_lee_attempt_2027-02-15-10-00-00.txt": receipt.format("There is no text."),
        "HW3_bchen_attempt_2027-02-15-10-00-00.txt": receipt.format("<p>2a: 3</p>"),
        "HW3_guest_attempt_2027-02-15-10-00-00_a.txt": "student: 101\n2a: 3",
    }
    rows, unmatched = classroom.grade(classroom.zip("in.zip", files))
    assert scores(rows) == ["missing", 1] and len(unmatched) == 1


def test_anonymous_uploads_go_by_their_id_and_keep_their_lateness(classroom):
    classroom.issue(DUE, students=CLASS)
    files = {
        "anon_aB3x9_77_answers.txt": "student: 101\n2a: 3",
        "anon_aB3x9_79_all.csv": "student,1a\n101,0 1 2 3\n",
        "LATE_anon_12345_78_answers.txt": "student: 102\n2a: 3",
    }
    assert scores(classroom.grade(classroom.zip("in.zip", files))[0]) == [1, "held"]


@pytest.mark.parametrize(
    ("own", "score"), [("anon_aB3x9_77_a.txt", "unreadable"), ("leeann_4101_77_a.txt", 1)]
)
def test_two_uploaders_cannot_be_one_student(classroom, own, score):
    classroom.issue('[policy]\ncounts = "best"', students=CLASS)
    files = {own: "student: 101\n2a: 3", "anon_zzzzz_78_a.txt": "student: 101\n" + classroom.right}
    assert classroom.score("101", classroom.zip("in.zip", files)) == score
    assert "owner" in {case["kind"] for case in classroom.review()}


def test_a_zip_with_photos_and_a_huge_table_is_marked(classroom):
    classroom.issue(students=CLASS)
    photos = {f"{n}.jpg": b"\xff\xd8\xff" + random.Random(n).randbytes(2_000_000) for n in range(3)}
    own = classroom.zip(io.BytesIO(), {"answers.txt": "2a: 3", "x.csv": "1\n" * 11**7} | photos)
    assert classroom.score("101", classroom.zip("in.zip", {"l_4101_7_a.zip": own.getvalue()})) == 1


def test_comments_that_an_editor_made_headings_stay_comments(classroom):
    classroom.issue(students=CLASS)
    page = (
        "<!DOCTYPE html><html><head><title>2a</title></head><body><h1>Type each answer</h1>\n"
        "<h1>1a wants a list of 4 numbers</h1>\n<p>1a: 0 1 2 3</p>\n"
        "<h1>2a wants a number</h1><p>2a: 1<em>3</em>1<sup>2</sup></p></body></html>"
    )
    files = {"Ann Lee_7_assignsubmission_onlinetext/onlinetext.html": page}
    row = classroom.row("101", classroom.zip("in.zip", files))
    assert (row["score"], row["notes"]) == (4, [])


GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Texteingabe online,Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in71,Ann Lee,ann@example.edu,Abgegeben,,"100,00",Ja,\
"Mittwoch, 17. Februar 2027, 09:00",1a: 0,-,Gut
Teilnehmer/in72,Bo Chen,bo@example.edu,Abgegeben,"5,00","100,00",Ja,\
"Montag, 15. Februar 2027, 09:00",,"Montag, 22. Februar 2027, 09:00",
"""
BLIND = "\n".join(
    ",".join([cells[0], *cells[3:]]) for cells in (r.split(",") for r in GERMAN.splitlines())
)


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("worksheet", [GERMAN, BLIND], ids=["named", "blind"])
def test_a_worksheet_in_another_language_times_the_files(classroom, worksheet, at_once):
    classroom.issue(DUE, students=CLASS)
    names = ["Ann Lee", "Bo Chen"] if worksheet == GERMAN else ["Teilnehmer_in"] * 2
    files = {
        f"{name}_7{n}_assignsubmission_file/a.txt": f"student: 10{n}\n{classroom.right}"
        for n, name in enumerate(names, 1)
    }
    command = ["gradebook", "hw3", "--platform", "moodle", "--out", "up.csv", "--template"]
    command.append(classroom.write("w.csv", worksheet))
    if not at_once:
        classroom.grade(classroom.zip("in.zip", files))
    said = classroom.run(*command, *[classroom.zip("in.zip", files)] * at_once).stderr
    assert list(csv.reader(Path("up.csv").read_text("utf-8-sig").splitlines())) == [
        ["ID", "Bewertung", "Zuletzt geändert (Bewertung)"],
        ["Teilnehmer/in71", "75", "-"],
        ["Teilnehmer/in72", "100", "Montag, 22. Februar 2027, 09:00"],
    ]
    assert "Unmatched" not in said and "count as on time" not in said


def test_a_blind_worksheet_that_fits_nobody_is_refused(classroom):
    classroom.issue(students=CLASS)
    classroom.grade(classroom.answers("a.txt", "101"))
    options = [
        "--platform",
        "moodle",
        "--out",
        "up.csv",
        "--template",
        classroom.write("w.csv", BLIND),
    ]
    assert "blind" in classroom.run("gradebook", "hw3", *options, status=2).stderr
    assert not Path("up.csv").exists()
