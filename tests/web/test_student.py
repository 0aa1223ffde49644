import io
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from grader.grading import appeals
from grader.grading.marker import PaperMarker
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
    reply = site.post(site.link("ada"), "/read", {"1a": "1/2 1 2 3", "2a": "<b>"}).json
    readings = {label: part["reading"] for label, part in reply["parts"].items()}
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
    form = {"csrf": site.csrf(link), "action": "submit", "sure": "on", **RIGHT}
    with ThreadPoolExecutor(6) as pool:
        clients = [signed_in(site, link) for _ in range(6)]
        replies = list(pool.map(lambda client: client.post("/q/hw", data=form), clients))
    assert {reply.status_code for reply in replies} == {303}
    assert len({reply.location for reply in replies}) == len(site.attempts()) == 1


def test_racing_submissions_cannot_pass_the_limit(make_site):
    site = make_site("[policy]\nattempts = 1\n")
    link = site.link("ada")
    form = {"csrf": site.csrf(link), "action": "submit", "sure": "on"}

    def send(number):
        return signed_in(site, link).post("/q/hw", data=form | {"1a": str(number)})

    with ThreadPoolExecutor(4) as pool:
        taken = [reply for reply in pool.map(send, range(4)) if "/receipts/" in reply.location]
    assert len(taken) == 1 and len(site.attempts()) == 1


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
    site.app.extensions["pool"].close()
    assert site.submit("ada", answers).status_code == 303


def test_a_kept_sheet_follows_the_record(site):
    link = site.link("ada")
    first = site.get(link).text
    assert site.get(link).text == first and "Show your work" not in first
    with Record(site.folder) as record, record.writing():
        record.quiz.instructions = "Show your work"
        store_quiz(record.db, record.quiz)
    assert "Show your work" in site.get(link).text


def draft(site, paper=1):
    with Record(site.folder) as record:
        return record.drafts.of("ada", paper)


def text_of(reply):
    return " ".join(re.sub(r"<[^>]*>", "", reply.text).split())


def test_blank_and_unreadable_parts_are_named_before_an_attempt_is_spent(make_site):
    site = make_site("[policy]\nattempts = 2\n")
    answers = site.keys("ada") | {"2a": "1 +* 2", "3a": ""}
    reply = site.post(site.link("ada"), "", {"action": "submit", **answers})
    page = text_of(site.get(reply.location))
    assert "No answer: 3a.Cannot be read: 2a.Submitting uses attempt 1 of 2" in page
    assert site.attempts() == [] and draft(site)["2a"] == "1 +* 2"
    whole = site.post(site.link("ada"), "", {"action": "submit", **site.keys("ada")})
    assert "/receipts/" in whole.location


def test_every_post_of_a_page_is_answered_by_a_redirect(make_site):
    site = make_site(DUE)
    form = {"csrf": site.csrf(site.link("ada")), "3a": "x1"}
    assert site.client.post("/q/hw", data=form).location == "/q/hw#part-3a"
    assert site.client.post("/q/hw/upload", data=form).status_code == 303
    site.now += timedelta(days=9)
    refused = site.client.post("/q/hw", data=form | {"action": "submit", "3a": "x2"})
    assert refused.status_code == 303 and draft(site) == {"3a": "x2"}
    assert "Not submitted" in site.get("/q/hw").text
    assert "Not submitted" not in site.get("/q/hw").text


def test_an_upload_leaves_the_typed_draft(site):
    site.post(site.link("ada"), "/read", {"1a": "9 9 9 9", "3a": "x1"})
    assert upload(site, b"1a: 0 1 2 3\n3b: x2").status_code == 303
    assert site.attempts()[0].answers == RIGHT | {"3b": "x2"}
    assert draft(site) == {"1a": "9 9 9 9", "3a": "x1", "3b": "x2"}
    assert "differ from those that you submitted" in site.get("/q/hw").text


def test_a_submission_three_seconds_late_leaves_the_draft_handed_in(make_site):
    site = make_site(DUE)
    site.post(site.link("ada"), "/read", RIGHT)
    site.now = datetime(2027, 2, 2, 5, 59, 3, tzinfo=UTC)
    assert "Your draft was handed in for you" in site.submit("ada", UNFLIPPED).text
    assert [(a.answers, a.automatic) for a in site.attempts()] == [(RIGHT, True)]


@pytest.mark.parametrize(
    ("policy", "counted"),
    [
        ('counts = "last"', [False, True]),
        ('counts = "best"\nfeedback = "score"', [True, False]),
        ('counts = "best"', [False, False]),  # it would give the marks away
    ],
)
def test_the_attempt_that_counts_is_marked(make_site, policy, counted):
    site = make_site(f"[policy]\n{policy}\n")
    for answers in (RIGHT, UNFLIPPED):
        site.submit("ada", answers)
    rows = re.findall(r"<li><a href=.*?</li>", site.get("/q/hw").text, re.S)
    assert [">Counts<" in row for row in rows] == counted


def test_an_answer_over_the_limit_is_refused_and_the_others_are_kept(site):
    answers = RIGHT | {"3a": "1" * 10_001}
    assert site.post(site.link("ada"), "/read", answers).json["parts"]["3a"]["refused"]
    reply = site.submit("ada", answers)
    assert reply.status_code == 409 and "10,000 characters" in reply.text
    assert "10,000 characters" in upload(site, b"3a: " + b"1" * 10_001).text
    assert site.attempts() == [] and draft(site) == RIGHT


def test_results_mark_each_of_many_attempts_once(make_site, monkeypatch):
    site = make_site('[policy]\ncounts = "best"\nfeedback = "score"\nattempts = 200\n')
    for number in range(20):
        site.submit("ada", {"1a": f"0 1 2 {number}"})
    marked, mark = [], PaperMarker.mark_anew
    monkeypatch.setattr(PaperMarker, "mark_anew", lambda *a: marked.append(a) or mark(*a))
    with Record(site.folder) as record, record.writing():
        record.db.run("DELETE FROM marks")
    for _ in range(2):
        assert "best attempt counts: number 4 of 20" in site.get("/q/hw/results").text
    assert len(marked) == 20


def test_a_fresh_retry_locks_what_was_right(make_site):
    drawn = '[[question]]\nexercise = "conv.1d"\n[[question]]\nexercise = "mdp.return"\n'
    site = make_site('[policy]\nretry = "fresh"\nfeedback = "score"\n', drawn)
    first = site.keys("ada")
    answers = first | {"2a": "31415", "paper": "1"}
    receipt = site.submit("ada", answers).location
    second = site.keys("ada")
    assert second["1a"] == first["1a"] and second["2a"] != first["2a"]
    assert site.submit("ada", answers).location == receipt  # a double click
    page = site.get("/q/hw").text
    assert "Kept from your last" in page and 'name="1a"' not in page and 'name="2a"' in page
    site.post(site.link("ada"), "/read", {"1a": "0"})
    assert site.submit("ada", {}).status_code == 409
    site.post(site.link("ada"), "", {"action": "submit", "1a": "0", "2a": second["2a"]})
    assert "2 of 2" in site.get("/q/hw/results").text and len(site.attempts()) == 2


def test_an_appeal_and_its_reply_stand_under_the_part(site):
    link, form = site.link("ada"), {"label": "1a", "text": "We <b>flipped</b> in class"}
    site.submit("ada", UNFLIPPED)
    early = site.post(link, "/appeal", form)
    assert early.status_code == 409 and "in class" in early.text
    site.release()
    page = site.get(site.post(link, "/appeal", form).location).text
    assert "We &lt;b&gt;flipped" in page and "Waiting for a reply" in page
    with Record(site.folder, author="Tam", clock=lambda: site.now) as record:
        [thread] = appeals.threads(record.history("ada"))
        appeals.reply(record, record.people.find("ada"), thread.appeal.id, "So we did.", 2)
    page = text_of(site.get("/q/hw/results"))
    assert "Tam replied" in page and "So we did." in page and "2 of 10" in page
    assert "Staff have replied" in site.get("/").text
    assert "So we did" not in site.get(site.link("bo") + "/results").text


@pytest.mark.parametrize("head", ["opens = 2027-03-01T00:00:00\n", "[policy]\ntime_limit = 30\n"])
def test_a_hidden_quiz_sends_nothing_of_a_question_and_takes_nothing(make_site, head):
    site = make_site(head)
    link = site.link("ada")
    replies = [site.get(link + path) for path in ("", "/results", "/confirm", "/practice")]
    replies += [site.get("/"), site.post(link, "/read", RIGHT), site.submit("ada", RIGHT)]
    replies.append(upload(site, b"1a: 0 1 2 3\n9z: 1"))
    assert {reply.status_code for reply in replies} == {200, 409}
    for reply in replies:
        assert not re.search(r"<math|kernel \[|part-1a|Read as|no part 9z", reply.text)
    assert site.attempts() == [] and draft(site) == {}


def test_a_save_of_very_long_answers_keeps_them_and_reads_none(site):
    answers = dict.fromkeys(["3a", "3b"], "1" + " (rounded)" * 990)
    parts = site.post(site.link("ada"), "/read", answers).json["parts"]
    assert all("Load the page again" in part["reading"] for part in parts.values())
    assert draft(site) == answers
