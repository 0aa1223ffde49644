"""Readings on their way through the record, the commands and the pages."""

import json
import shutil
from pathlib import Path

import grader
from grader.answers.answer_file import read_answer_file
from grader.grading.marker import PaperMarker

OLD = Path(__file__).parents[1] / "samples" / "records" / "format-1-whole-bank"


def test_an_empty_entry_is_marked_stored_and_shown(classroom):
    classroom.issue()
    files = [
        classroom.answers("a.txt", "sam", "1a: 0,1,,3\n"),
        classroom.answers("b.txt", "sam", "1a: 2*[0, 0.5, ?, 1.5]\n"),
        classroom.answers("c.txt", "JDoe", "1a: 0 1 77 3\n"),
        classroom.write("table.csv", 'student,1a\n00123,"0, 1, _, 3"\n'),
    ]
    # The second run reads the stored marks. Two spellings of one answer are no rival files.
    for arguments in (files, ["--out", "out"]):
        output = classroom.run("grade", "hw3", *arguments, "--json").stdout
        scores = {row["score"] for row in json.loads(output)["students"]}
        assert len(scores) == 1 and 0 < scores.pop() < 3 and "NaN" not in output
    page = next(Path("out/feedback").glob("sam*.html")).read_text("utf-8")
    assert "entry 3" in page and ">nan<" not in page
    assert "nan" not in classroom.run("report", "hw3", "--out", "report").stdout.split()


def test_check_reads_as_the_marker_does(classroom):
    classroom.issue(questions='[[question]]\nexercise = "mdp.discount-threshold"\n')
    key = next(row for row in classroom.shown() if row["id"] == "sam")["parts"][-1]
    blank = Path("hw3/students/sam/answers.txt")
    line = f"{key['label']}: "
    classroom.write("a.txt", blank.read_text("utf-8").replace(line, f"{line}γ > {key['answer']}"))
    assert str(float(key["answer"])) in classroom.run("check", "a.txt").stdout
    assert classroom.row("sam", "a.txt")["parts"][-1]["status"] == "correct"


def test_a_released_record_gains_the_words_of_its_questions(classroom):
    shutil.copytree(OLD, "hw3")
    row = classroom.shown()[0]
    label = next(part["label"] for part in row["parts"] if part["step"] == "threshold")
    with grader.Record(Path("hw3")) as record:
        assert PaperMarker(record, row["id"]).reading(1, label, "γ > 0.5") == (0.5,)


def test_a_released_blank_file_gains_what_its_names_imply():
    sheet = read_answer_file("# 1a wants a vector of 2 numbers (w0; w1), exact\n1a: w1=2, bias=1")
    assert sheet.wants["1a"].read(sheet.answers["1a"].text) == (1, 2)
