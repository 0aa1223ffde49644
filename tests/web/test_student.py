import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from grader.store.record import Record, store_quiz

DUE = 'due = 2027-02-01T23:59:00\ntimezone = "America/Chicago"\n'
RIGHT, UNFLIPPED = {"1a": "0 1 2 3"}, {"1a": "4 5 6 7"}


def signed_in(site, link):
    client = site.app.test_client()
    client.get(link)
    return client


def upload(site, data):
    return site.post(site.link("ada"), "/upload", {"file": (io.BytesIO(data), "answers.txt")})


def test_a_submission_gets_a_receipt_and_is_listed(site):
    receipt = site.submit("ada", RIGHT | {"2a": "1 +* 2"}).location
    page = site.get(receipt).text
    assert receipt.rpartition("/")[2] in page and "cannot be read: 2a" in page
    assert receipt in site.get(site.link("ada")).text
    assert [a.answers for a in site.attempts()] == [RIGHT | {"2a": "1 +* 2"}]


def test_the_preview_typesets_and_keeps_a_draft_without_submitting(site):
    readings = site.post(site.link("ada"), "/read", {"1a": "1/2 1 2 3", "2a": "<b>"}).json
    assert "<mn>0.5</mn>" in readings["1a"]
    assert "Cannot be read" in readings["2a"] and "<b>" not in readings["2a"]
    assert "1/2 1 2 3" in site.get(site.link("ada")).text
    assert site.attempts() == []


def test_a_blank_form_uses_no_attempt(site):
    assert site.submit("ada", {"1a": "  "}).status_code == 409
    assert site.attempts() == []


def test_a_double_click_uses_one_attempt(make_site):
    site = make_site("[policy]\nattempts = 1\n")
    link = site.link("ada")
    form = {"csrf": site.csrf(link), "action": "submit", **RIGHT}
    with ThreadPoolExecutor(6) as pool:
        clients = [signed_in(site, link) for _ in range(6)]
        replies = list(pool.map(lambda client: client.post("/q/hw", data=form), clients))
    assert {reply.status_code for reply in replies} == {303}
    assert len({reply.location for reply in replies}) == len(site.attempts()) == 1


def test_racing_submissions_cannot_pass_the_limit(make_site):
    site = make_site("[policy]\nattempts = 1\n")
    link = site.link("ada")
    form = {"csrf": site.csrf(link), "action": "submit"}

    def send(number):
        return signed_in(site, link).post("/q/hw", data=form | {"1a": str(number)})

    with ThreadPoolExecutor(4) as pool:
        codes = sorted(reply.status_code for reply in pool.map(send, range(4)))
    assert codes == [303, 409, 409, 409] and len(site.attempts()) == 1


def test_the_deadline_is_enforced_until_it_is_extended(make_site):
    site = make_site(DUE)
    site.now = datetime(2027, 2, 2, 5, 30, tzinfo=UTC)
    assert site.submit("ada", UNFLIPPED).status_code == 303
    site.now = datetime(2027, 2, 2, 6, 30, tzinfo=UTC)
    refusal = site.submit("ada", RIGHT)
    assert refusal.status_code == 409
    assert "deadline has passed" in refusal.text and "0 1 2 3" in refusal.text
    assert site.adjust("ada", action="extend", due="2027-02-02T01:00").status_code == 303
    assert site.submit("ada", RIGHT).status_code == 303
    assert site.submit("bo", RIGHT).status_code == 409


def test_late_days_keep_the_form_open_at_a_price(make_site):
    site = make_site(DUE + '[policy]\nlate_days = 1\nlate_penalty = 0.25\nfeedback = "score"\n')
    site.now = datetime(2027, 2, 2, 6, 30, tzinfo=UTC)
    assert "loses 25%" in site.get(site.link("ada")).text
    assert "after the deadline" in site.get(site.submit("ada", RIGHT).location).text
    assert "1.5 of 10" in site.get(site.link("ada") + "/results").text
    site.now = datetime(2027, 2, 3, 6, 30, tzinfo=UTC)
    assert site.submit("bo", RIGHT).status_code == 409


@pytest.mark.parametrize(
    ("policy", "score", "advice"),
    [("none", False, False), ("score", True, False), ("full", True, True)],
)
def test_feedback_follows_the_policy(make_site, policy, score, advice):
    site = make_site(f'[policy]\nfeedback = "{policy}"\n')
    site.submit("ada", UNFLIPPED)
    page = site.get(site.link("ada") + "/results").text
    assert ("0 of 10" in page, "flips it first" in page) == (score, advice)
    assert 'class="solution"' not in page


def test_release_shows_solutions_and_closes_the_quiz_except_under_an_extension(make_site):
    site = make_site(DUE)
    site.submit("ada", UNFLIPPED)
    site.adjust("bo", action="extend", due="2027-02-05T12:00")
    site.release()
    page = site.get(site.link("ada") + "/results").text
    assert 'class="solution"' in page and "flips it first" in page
    assert site.submit("ada", RIGHT).status_code == 409
    assert 'class="solution"' in site.get(site.link("cy") + "/results").text
    assert 'class="solution"' not in site.get(site.link("bo") + "/results").text
    assert site.submit("bo", RIGHT).status_code == 303
    site.now = datetime(2027, 2, 6, tzinfo=UTC)
    assert 'class="solution"' in site.get(site.link("bo") + "/results").text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answer_file_can_be_uploaded(site, encoding):
    reply = upload(site, "quiz: hw\r\nstudent: ADA\r\n1a: 0 1 2 3\r\n".encode(encoding))
    assert reply.status_code == 303
    assert [attempt.answers for attempt in site.attempts("ada")] == [RIGHT]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n\x00\x01\xff", "PDF"),
        (b"quiz: other\n1a: 0 1 2 3", "other"),
        (b"student: bo\n1a: 0 1 2 3", "another student"),
        (b"1a: 0 1 2 3\n1a: 4 5 6 7", "second, different answer"),
        (b"1a: 0 1 2 3\n9z: 4", "9z"),
        (b"", "empty"),
    ],
)
def test_an_unusable_upload_names_the_cause_and_uses_no_attempt(site, data, cause):
    reply = upload(site, data)
    assert reply.status_code == 409 and cause in reply.text
    assert site.attempts() == []


def test_a_full_disk_gives_an_error_and_no_receipt(site, monkeypatch):
    """SQLite reports a file that may not grow just as it does a full disk."""
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")
        return db

    with Record(site.folder) as record:
        record.db.run("VACUUM")
    answers = {"1a": "0 1 2 3", "2a": "1" * 9000}
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        reply = site.submit("ada", answers)
        assert site.post(site.link("ada"), "/read", answers).status_code == 503
    assert reply.status_code == 503 and reply.location is None
    assert "Not submitted" in reply.text and "receipts/" not in reply.text
    assert "0 1 2 3" in reply.text and site.attempts() == []
    assert site.submit("ada", answers).status_code == 303


def test_a_kept_sheet_follows_the_record(site):
    link = site.link("ada")
    first = site.get(link).text
    assert site.get(link).text == first and "Show your work" not in first
    with Record(site.folder) as record, record.writing():
        record.quiz.instructions = "Show your work"
        store_quiz(record.db, record.quiz)
    assert "Show your work" in site.get(link).text
