import io
import os
import zipfile
from pathlib import Path

import pytest

from grader.files.text import decode
from grader.intake import uploads

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n[policy]\nlate_penalty = 0.25'


def scores(rows):
    return [row["score"] if row["status"] == "graded" else row["status"] for row in rows.values()]


def notes(row):
    return " ".join(row["notes"])


def test_a_canvas_zip(classroom):
    classroom.issue(DUE)
    page = "<html><body><p>1a: 0&nbsp;1 2 3<br>2a: 3</p></body></html>"
    files = {
        "doejane_LATE_4101_88_my_2_answers-1.txt": classroom.right,
        "vanmüllerzoë_4102_text.html": page,
        "leesam_4103_90_answers.pdf": b"%PDF-1.7",
        "stranger_9999_91_answers.txt": "student: sam\n" + classroom.right,
        "__MACOSX/._answers.txt": b"\0",
    }
    rows, unmatched = classroom.grade(classroom.zip("in.zip", files))
    assert scores(rows) == ["held", 4, "unreadable"]
    assert "PDF" in notes(rows["sam"])
    assert list(unmatched) == ["in.zip/stranger_9999_91_answers.txt"]
    classroom.run("extend", "hw3", "jdoe", "2027-02-05")
    assert scores(classroom.grade("in.zip")[0])[0] == 4


def test_a_moodle_zip_matches_by_participant_or_name(classroom):
    classroom.issue()
    inner = io.BytesIO()
    classroom.zip(inner, {"hw/answers.txt": "2a: 3"})
    files = {
        "Participant_703_assignsubmission_file/answers.txt": classroom.right,
        "Jane Doe_811_assignsubmission_file_answers.txt": "student: sam\n1a: 0 1 2 3",
        "Lee Sam_812_assignsubmission_file/mine.zip": inner.getvalue(),
    }
    rows, unmatched = classroom.grade(classroom.zip("in.zip", files))
    assert (scores(rows), unmatched) == ([3, 4, 1], {})


def test_cloned_repositories_belong_to_their_owners(classroom):
    classroom.issue()
    for name in ("jdoe", "zoe", "sam"):
        classroom.write(f"in/cs540-hw3-{name}/.git/HEAD", "ref: refs/heads/main")
        classroom.write(f"in/cs540-hw3-{name}/README.md", "Homework")
    classroom.answers("in/cs540-hw3-jdoe/answers.txt", "sam")
    classroom.write("in/cs540-hw3-zoe/class.csv", "student,2a\nsam,3\n")
    Path("in/cs540-hw3-sam/answers.txt").symlink_to("../cs540-hw3-jdoe/answers.txt")
    rows, unmatched = classroom.grade("in")
    assert (scores(rows), unmatched) == ([4, "unreadable", "unreadable"], {})
    assert "link" in notes(rows["sam"])


def test_what_cannot_be_marked_is_reported(classroom):
    classroom.issue()
    classroom.answers("in/a.txt", "nobody")
    classroom.answers("in/b.txt", "sam", quiz="hw2")
    classroom.zip("in/jdoe.docx", {"word/document.xml": "<w/>"})
    classroom.write("in/notes.txt", "Remember the milk")
    classroom.write("in/cut.zip", b"PK\x03\x04 cut short")
    rows, unmatched = classroom.grade("in")
    assert scores(rows) == ["unreadable", "missing", "unreadable"]
    assert "Word" in notes(rows["JDoe"])
    assert "nobody is not on the roster" in unmatched["in/a.txt"]
    assert "hw2" in unmatched["in/b.txt"]
    assert "No line starts with a label" in unmatched["in/notes.txt"]
    assert "damaged" in unmatched["in/cut.zip"]
    assert "no such file" in classroom.run("grade", "hw3", "nowhere", status=2).stderr


def test_unknown_labels_stray_lines_and_rival_answers(classroom):
    classroom.issue()
    body = "Hello\n1a: 0 1 2 3\n2a: 3\n2a: 4\n7c: 1\nstudent: jdoe\n"
    row = classroom.grade(classroom.answers("a.txt", "sam", body))[0]["sam"]
    assert [part["status"] for part in row["parts"]] == ["correct", "unreadable"]
    for report in ("no answer: Hello", "no such part: 7c", "answer (line 7)", "student: jdoe"):
        assert report in notes(row)


def test_file_times_put_no_files_in_order(classroom):
    classroom.issue(DUE)
    classroom.answers("in/a.txt", "sam")
    classroom.answers("in/b.txt", "sam", "2a: 4")
    os.utime("in/a.txt", (2e9, 2e9))
    os.utime("in/b.txt", (2.1e9, 2.1e9))
    row = classroom.grade("in")[0]["sam"]
    assert (row["score"], row["days_late"], row["status"]) == (None, 0, "held")
    assert "in/a.txt earns 4; in/b.txt earns 0" in row["held"][0]


def test_archives_are_limited_and_never_unpacked(classroom, monkeypatch):
    classroom.issue()
    files = {"../../jdoe.txt": classroom.right, "sam.txt": " " * 2_000_000}
    rows, _ = classroom.grade(classroom.zip("in.zip", files))
    assert scores(rows) == [4, "missing", "unreadable"]
    assert "limit of 1,000,000 bytes" in notes(rows["sam"])
    assert not list(Path("../..").glob("jdoe.txt"))
    monkeypatch.setattr(uploads, "MAX_ARCHIVE_FILES", 1)
    assert "1 to 1 files" in classroom.grade("in.zip")[1]["in.zip"]


def test_a_damaged_member_spoils_only_itself(classroom):
    classroom.issue()
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("jdoe.txt", classroom.right)
        archive.writestr("sam.txt", "2a: 31415")
    classroom.write("in.zip", Path("in.zip").read_bytes().replace(b"31415", b"31416"))
    assert scores(classroom.grade("in.zip")[0]) == [4, "missing", "unreadable"]


@pytest.mark.parametrize(("name", "encoding"), [("t.csv", "utf-8-sig"), ("t.txt", "utf-16")])
def test_a_table_with_a_row_per_student(classroom, name, encoding):
    classroom.issue()
    text = (
        "Paper quiz\n\nStudent\tQ1 (a)\t2a: the return\tComment\n"
        "jane@example.edu\t[0, 1, 2, 3]\t3\tHi\n123\t4 5 6 7\t3,0\nghost\t1\t1\n"
    )
    rows, unmatched = classroom.grade(classroom.write(name, text.encode(encoding)))
    assert scores(rows) == [4, 1, "missing"]
    assert "column Comment" in unmatched[name]
    assert "ghost" in unmatched[f"{name}, row 6"]


def test_microsoft_forms_ids_count_responses(classroom):
    from grader import Student

    classroom.issue(students=[Student("1"), Student("2")])
    classroom.write("t.csv", "ID,Start time,Completion time,Student ID,2a\n1,,,2,3\n")
    assert scores(classroom.grade("t.csv")[0]) == ["missing", 1]


def test_unquoted_commas_shift_no_answers(classroom):
    classroom.issue()
    classroom.write("t.csv", "student,1a,2a\njdoe,0 1 2 3,3\nsam,[0,1,2,3],3\n")
    assert scores(classroom.grade("t.csv")[0]) == [4, "missing", "unreadable"]


@pytest.mark.parametrize(
    ("time", "days"),
    [
        ("2027-02-01 23:59:00", 0),
        ("2027-02-02T06:00:00Z", 1),
        ("2027/02/02 12:10:00 AM CST", 1),
        ("2027/02/02 6:30:00 AM GMT+1", 0),
        ("2/13/2027 10:00:00", 12),
        ("3.2.2027 10:00", 2),
        ("3 Feb 2027 10:00:00", 2),
        ("46420.5", 1),
        ("2/3/2027 10:00", None),
    ],
)
def test_times_in_a_table(classroom, time, days):
    classroom.issue(DUE)
    row = classroom.grade(classroom.write("t.csv", f"Timestamp,ID,2a\n{time},sam,3\n"))[0]["sam"]
    assert days is None or row["days_late"] == days
    assert (row["status"] == "held") == (days is None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("1a: a).×6", "utf-8"), ("1a: 02∞8.", "utf-8"), ("1a: /·8×", "cp1252"), ("1a: σ", "utf-16")],
)
def test_short_texts_full_of_symbols_are_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_folder_that_only_seems_a_students_and_earlier_results_are_passed_over(classroom):
    classroom.issue()
    classroom.answers("for-sam/homework.txt", "jdoe")
    classroom.grade("for-sam", "--out", "for-sam/results", "--format", "md")
    rows, unmatched = classroom.grade("for-sam")
    assert (scores(rows), unmatched) == ([4, "missing", "missing"], {})


def test_a_students_second_row_is_reported(classroom):
    classroom.issue()
    classroom.write("t.csv", "time,id,2a\n2027-01-02 10:00,sam,3\n2027-01-01 10:00,sam,1\n")
    row = classroom.grade("t.csv")[0]["sam"]
    assert (row["score"], row["notes"]) == (1, ["Of 2 submissions, this counts: t.csv, row 2."])


def test_answers_with_commas_and_no_heading_are_not_a_table(classroom):
    classroom.issue()
    classroom.write("sam.txt", "1a: [0, 1, 2, 3]\n2a: 3\n")
    classroom.write("table.txt", "1a,student,2a\n0 1 2 3,sam,3\n")
    for name in ("sam.txt", "table.txt"):
        rows, unmatched = classroom.grade(name, "--dry-run")
        assert (rows["sam"]["score"], unmatched) == (4, {})
