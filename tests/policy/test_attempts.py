"""Which work counts, by every route, and when that is in doubt."""

import pytest

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n'
RIGHT, WRONG = {"1a": "0 1 2 3", "2a": "3"}, {"1a": "9 9 9 9", "2a": "3"}
FOUR = (
    '[[question]]\nexercise = "mdp.return"\ngivens = { rewards = [1, 4], gamma = 0.5 }\nrepeat = 4'
)


def table(classroom, *rows, name="t.csv", header="time,id,1a,2a"):
    return classroom.write(name, "\n".join([header, *rows]))


@pytest.mark.parametrize("times", [("", ""), ("2027-01-02 10:00", "2027-01-02 11:00")])
@pytest.mark.parametrize("policy", ["", "attempts = 1", 'counts = "first"'])
def test_tables_for_different_questions_are_merged(classroom, times, policy):
    classroom.issue(f"[policy]\n{policy}", FOUR)
    table(classroom, f"{times[0]},sam,3,3", name="a.csv")
    table(classroom, f"{times[1]},sam,3,9", name="b.csv", header="time,id,3a,4a")
    assert classroom.score("sam", "a.csv", "b.csv") == 3


def test_a_table_completes_every_attempt_on_the_web(classroom, clock):
    classroom.issue("[policy]\nattempts = 2")
    site = classroom.site()
    site.submit("sam", {"1a": "9 9 9 9"})
    assert classroom.score("sam", table(classroom, "sam,3", header="id,2a")) == 1
    assert site.submit("sam", {"1a": "0 1 2 3"}).status_code == 303
    assert classroom.score("sam") == 4


def test_files_that_differ_are_held_until_one_is_chosen(classroom):
    classroom.issue()
    classroom.answers("in/a.txt", "sam", "1a: 4 5 6 7\n2a: 3")
    classroom.answers("in/b.txt", "sam")
    row = classroom.row("sam", "in")
    assert (row["status"], row["score"], len(row["held"])) == ("held", None, 1)
    [case] = classroom.review()
    classroom.run("review", "hw3", "sam", "--decide", case["choices"][0]["name"])
    assert classroom.score("sam", "in") == 1
    classroom.answers("in/c.txt", "sam", "2a: 5")
    assert classroom.score("sam", "in") == "held"


@pytest.mark.parametrize(
    ("other", "policy", "score"),
    [
        ("1a: [0, 1, 2, 3]\n2a: 3.0", "", 4),
        ("2a: 3", "", 4),
        ("1a: \n2a: ", "", 4),
        ("1a: 4 5 6 7", 'counts = "best"', 4),
        ("1a: 4 5 6 7", 'counts = "best"\nattempts = 1', "held"),
    ],
)
def test_files_are_held_only_where_the_choice_changes_the_score(classroom, other, policy, score):
    classroom.issue(f"[policy]\n{policy}")
    classroom.answers("in/a.txt", "sam")
    classroom.answers("in/b.txt", "sam", other)
    assert classroom.score("sam", "in") == score


def test_many_rival_files_are_held_and_can_be_decided(classroom):
    classroom.issue()
    for number in range(12):
        classroom.answers(f"in/{number}.txt", "sam", f"2a: {number}")
    assert classroom.score("sam", "in") == "held"
    classroom.run("review", "hw3", "--decide", "best")
    assert classroom.score("sam") == 1


def test_a_file_after_the_only_attempt_on_the_web_is_held(classroom, clock):
    classroom.issue("[policy]\nattempts = 1")
    classroom.site().submit("sam", {"2a": "3"})
    assert classroom.score("sam", classroom.answers("a.txt", "sam")) == "held"


def test_web_work_after_a_stored_file_is_known_to_be_later(classroom, clock):
    classroom.issue()
    classroom.grade(classroom.answers("a.txt", "sam"))
    classroom.site().submit("sam", WRONG)
    assert classroom.score("sam") == 1


def test_the_same_answers_twice_use_one_attempt(classroom, clock):
    classroom.issue("[policy]\nattempts = 2")
    site = classroom.site()
    for answers in (WRONG, WRONG | {"2a": "3.0"}, RIGHT):
        assert site.submit("sam", answers).status_code == 303
    rows = ["10:00,JDoe,9 9 9 9,3", "10:05,JDoe,9 9 9 9,3.0", "10:10,JDoe,0 1 2 3,3"]
    rows, _ = classroom.grade(table(classroom, *(f"2027-01-02 {row}" for row in rows)))
    assert rows["sam"]["score"] == rows["JDoe"]["score"] == 4


def test_a_blank_row_displaces_nothing(classroom):
    classroom.issue("[policy]\nattempts = 1")
    rows = ["2027-01-02 09:00,sam,,", "2027-01-02 10:00,sam,0 1 2 3,3", "2027-01-02 11:00,sam,,"]
    assert classroom.score("sam", table(classroom, *rows)) == 4


@pytest.mark.parametrize("feedback", ["score", "full"])
def test_marks_at_once_come_with_three_attempts(classroom, feedback):
    classroom.issue(f'[policy]\nfeedback = "{feedback}"')
    site = classroom.site()
    codes = [site.submit("sam", {"2a": str(guess)}).status_code for guess in range(4)]
    assert codes == [303, 303, 303, 409]


@pytest.mark.parametrize(
    ("policy", "score"),
    [
        ("", "held"),
        ("late_days = 40", "held"),
        ("late_penalty = 0.01\nlate_days = 2", "held"),
        ("late_penalty = 0.01", 2.8),
        ("late_penalty = 0", 4),
    ],
)
def test_late_work_is_held_unless_the_policy_prices_it(classroom, policy, score):
    classroom.issue(f"{DUE}[policy]\n{policy}")
    assert classroom.score("sam", table(classroom, "2027-03-03 12:00,sam,0 1 2 3,3")) == score


def test_late_work_that_changes_nothing_is_not_held(classroom):
    classroom.issue(DUE)
    rows = ["2027-02-01 12:00,sam,9 9 9 9,3", "2027-03-03 12:00,sam,8 8 8 8,3"]
    assert classroom.score("sam", table(classroom, *rows)) == 1


@pytest.mark.parametrize(
    ("choice", "scores"),
    [("accept", [4, 4]), ("penalty=25", [3, 3]), ("charge", [2.8, 2.4]), ("refuse", [0, 0])],
)
def test_one_decision_settles_all_late_work(classroom, choice, scores):
    classroom.issue(f"{DUE}[policy]\nlate_penalty = 0.1\nlate_days = 1")
    table(classroom, "2027-02-04 12:00,JDoe,0 1 2 3,3", "2027-02-05 12:00,sam,0 1 2 3,3")
    classroom.grade("t.csv")
    undo = classroom.run("review", "hw3", "--kind", "late", "--decide", choice).stdout
    assert [classroom.row(name, "t.csv")["score"] for name in ("JDoe", "sam")] == scores
    classroom.run(*undo.rpartition("grader ")[2].split())
    assert [case["student"] for case in classroom.review()] == ["JDoe", "sam"]


def test_an_unclear_date_is_held_only_if_the_deadline_lies_between_its_readings(classroom):
    classroom.issue('due = 2027-02-10\ntimezone = "UTC"\n[policy]\nlate_penalty = 0.01')
    table(classroom, "2/3/2027 10:00,sam,0 1 2 3,3", "1/2/2027 10:00,JDoe,0 1 2 3,3")
    assert (classroom.score("sam", "t.csv"), classroom.score("JDoe")) == ("held", 4)
    classroom.run("review", "hw3", "--decide", "day-first")
    assert classroom.score("sam") == 3.2


def test_a_late_mark_is_held_unless_a_worksheet_gives_the_time(classroom, clock):
    classroom.issue(f"{DUE}[policy]\nlate_penalty = 0.25")
    clock("2027-02-20T00:00Z")
    classroom.zip("in.zip", {"leesam_LATE_4103_88_answers.txt": classroom.right})
    assert classroom.score("sam", "in.zip") == "held"
    row = 'Participant 1,sam,"Wednesday, 3 February 2027, 2:05 PM"'
    table(classroom, row, header="Identifier,Username,Last modified (submission)")
    assert classroom.score("sam", "t.csv") == 2


def test_a_late_mark_that_was_stored_within_a_day_is_one_day(classroom, clock):
    classroom.issue(f"{DUE}[policy]\nlate_penalty = 0.25")
    clock("2027-02-02T15:00Z")
    classroom.zip("in.zip", {"leesam_LATE_4103_88_answers.txt": classroom.right})
    assert classroom.score("sam", "in.zip") == 3


@pytest.mark.parametrize(
    ("due", "time", "days"),
    [
        ("2027-11-06T20:00:00", "2027-11-07 19:30", 1),
        ("2027-11-06T20:00:00", "2027-11-07 20:01", 2),
        ("2027-03-13T20:00:00", "2027-03-14 20:30", 2),
    ],
)
def test_late_days_run_by_the_wall_clock(classroom, due, time, days):
    classroom.issue(f'due = {due}\ntimezone = "America/New_York"\n[policy]\nlate_penalty = 0.1')
    assert classroom.row("sam", table(classroom, f"{time},sam,,3"))["days_late"] == days
