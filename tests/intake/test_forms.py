"""Exports of Google Forms and Microsoft Forms, in quiz mode and in other languages."""

import pytest

from grader import Student

DUE = 'due = 2027-02-16T23:59:00\ntimezone = "Europe/Berlin"\n[policy]\nlate_penalty = 0.25\n'


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Username,Total score,1a,1a [Score],1a [Feedback],2a: R,2a: R [Score]\n"
        "2027/02/17 9:00:00 AM GMT+1,jane@example.edu,0.00 / 2,0 1 2 3,-- / 1,,3,0.00 / 1\n",
        "Zeitstempel,Nutzername,Gesamtpunktzahl,1a,1a [Punktzahl],2a,2a [Punktzahl]\n"
        "17.02.2027 09:00:00,jane@example.edu,0.00 / 2,0 1 2 3,0 / 1,3,0 / 1\n",
        "タイムスタンプ,学籍番号,1a,2a\n2027/02/17 9:00:00,JDoe,0 1 2 3,3\n",
        "Отметка времени,Адрес,Student ID,1a,2a\n17.02.2027 9:00:00,jane@example.edu,sam,0 1 2 3,3",
        "ID,Start time,Completion time,Email,Name,Total points,1a,Points - 1a,2a,Feedback - 2a\n"
        "123,2/16/27 9:00:00,2/17/27 9:00:00,jane@example.edu,J,0,0 1 2 3,0,3,No\n",
        "ID;Startzeit;Fertigstellungszeit;E-Mail;Name;Kennung;1a;Punkte - 1a;2a\n"
        "123;16.02.2027 09:00;17.02.2027 09:00;anonymous;;jdoe;0 1 2 3;0;3\n",
    ],
)
def test_a_right_row_that_is_a_day_late(classroom, text):
    classroom.issue(DUE)
    rows, unmatched = classroom.grade(classroom.write("form.csv", text))
    assert ([row["score"] for row in rows.values() if row["score"]], unmatched) == ([3], {})
    assert rows["JDoe"]["days_late"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "Zeitstempel,id,2a\n17.02.2027,sam,3\n",
        "id,Abgabe,2a\nsam,17.02.2027 09:00,3\n",
        "Muda,id,2a\n17 Februari 2027 saa 3:00 asubuhi,sam,3\n",
    ],
)
def test_a_time_that_is_not_understood_is_held(classroom, text):
    classroom.issue(DUE)
    assert classroom.score("sam", classroom.write("form.csv", text)) == "held"


def test_a_column_about_an_answer_is_not_a_second_answer(classroom):
    classroom.issue()
    rows, unmatched = classroom.grade(classroom.write("t.csv", "id,2a,2a points\nsam,3,1\n"))
    assert rows["sam"]["score"] == 1 and "2a points" in unmatched["t.csv"]


def test_ids_and_last_logins_are_not_times_of_handing_in(classroom):
    classroom.issue(DUE, students=[Student("47123")])
    classroom.write("t.csv", "id,Last Access,2a\n47123.0,2027-03-01 10:00:00,3\n")
    assert classroom.score("47123", "t.csv") == 1
