import random
import re
from collections import Counter
from contextlib import closing

import pytest
from classroom import OWN_EXERCISE, OWN_TEXT

from grader import Formula
from grader.errors import InputError
from grader.store.practice import Rounds
from grader.store.record import Record
from grader.web.app import practice_app
from grader.web.practice import rounds
from grader.web.practice.rounds import choose

TOPIC = {"topic": "backprop.step", "difficulty": "easy"}


def kept(site):
    return closing(Rounds(site.folder / "instructor" / "practice.sqlite", "ada"))


def begin(site, form=TOPIC):
    address = site.post(site.link("ada"), "/practice", form).location
    with kept(site) as history:
        variant = history.find(address.rpartition("/")[2]).variant
    return address, variant


def check(site, path, form):
    return site.get(site.post(site.link("ada"), path, form).location).text


def keys_of(variant):
    return {f"1{chr(97 + index)}": part.answer for index, part in enumerate(variant.parts)}


def test_a_round_is_marked_step_by_step_and_solved_on_request(site):
    link, (path, variant) = site.link("ada"), begin(site)
    page = check(site, path, {"1a": variant.parts[0].answer})
    assert page.count('class="mark ') == page.count('class="mark correct"') == 1
    assert "Hint" in page and 'class="solution"' not in page
    assert 'class="solution"' in check(site, path, {"action": "solution"})
    assert "To work on" in site.get(link + "/practice").text
    assert site.attempts() == []


def test_a_round_put_right_still_counts_as_missed(site):
    for slip in (False, True):
        path, variant = begin(site)
        if slip:
            first = variant.parts[0]
            wrong = first.kind.write(tuple(x + 3 for x in first.key))
            site.post(site.link("ada"), path, {"1a": wrong})
        assert "Every step is right" in check(site, path, keys_of(variant))
    with kept(site) as history:
        assert history.history() == {"backprop.step": [False, True]}


def test_practice_leans_toward_what_went_wrong():
    rng, history = random.Random(1), {"good": [False], "bad": [True]}
    picks = Counter(choose(["good", "new", "bad"], history, rng) for _ in range(900))
    assert picks["bad"] > 2 * picks["new"] > 2 * picks["good"] > 0


def test_rounds_are_fresh(site):
    assert begin(site)[1].givens != begin(site)[1].givens


@pytest.mark.parametrize("owner", ["ada", "bo"])
def test_an_assigned_variant_is_never_served_even_if_drawn(site, monkeypatch, owner):
    with Record(site.folder) as record:
        assigned = record.papers.variants(owner)[1]
    monkeypatch.setattr(rounds, "make_variant", lambda *_: assigned)
    assert "would give away" in check(site, "/practice", TOPIC)


def test_a_round_is_withdrawn_if_it_is_assigned_later(site):
    path, variant = begin(site)
    with Record(site.folder) as record, record.writing():
        record.papers.add("late add", [variant])
    assert site.post(site.link("ada"), path, {"action": "solution"}).status_code == 409


@pytest.mark.parametrize("form", [{"topic": "../x.py"}, {"difficulty": "absurd"}])
def test_only_the_bank_can_be_asked_for(site, form):
    assert site.post(site.link("ada"), "/practice", form).status_code == 400


def test_local_practice_answers_only_to_its_own_name_and_forms(tmp_path):
    client = practice_app(tmp_path / "history.sqlite").test_client()
    assert client.get("/practice").status_code == 200
    assert client.get("/practice", headers={"Host": "other.example"}).status_code == 400
    assert client.post("/practice", data=TOPIC).status_code == 403


def test_a_history_that_is_not_ours_is_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("my notes " * 50)
    with pytest.raises(InputError, match="--history"):
        practice_app(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes " * 50


def test_a_solved_round_stays_solved_and_keeps_its_answers(site):
    path, variant = begin(site)
    keys = keys_of(variant)
    check(site, path, keys)
    assert "Every step is right" in site.get(path).text
    site.post(site.link("ada"), path + "/read", {"1a": "31415"})
    page = site.get(path).text
    assert "31415" in page and "Every step is right" not in page
    check(site, path, keys | {"1a": "31415", "action": "solution"})
    assert re.search(r"Backpropagation</b> <small>1 of \d+ solved<", site.get("/practice").text)


def test_an_open_round_outlives_a_restart(tmp_path):
    before = practice_app(tmp_path / "history.sqlite").test_client()
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', before.get("/practice").text)[1]}
    path = before.post("/practice", data=form | TOPIC).location
    before.post(path + "/read", data=form | {"1a": "31415"})
    after = practice_app(tmp_path / "history.sqlite").test_client()
    assert path in after.get("/practice").text and "31415" in after.get(path).text
    assert after.post(path, data=form).status_code == 303


def test_no_round_has_or_works_out_a_formula_of_the_students_own(site):
    with Record(site.folder) as record:
        own = record.papers.variants("ada")[2].parts
    # Two networks name their variables alike, so one domain serves for both.
    names = {f"{letter}{n}": "unit" for letter in "xywuhza" for n in ["", *range(1, 30)]}
    secrets = [Formula(part.answer, variables=names) for part in own]
    shown = re.sub(r"<[^>]*>", "", re.search(r'class="as">(.*)', reading(site, own[0]))[1])
    for level in ("easy", "medium") * 8:
        path, variant = begin(site, {"topic": "backprop.symbolic", "difficulty": level})
        for part in variant.parts:
            assert all(key.check(part.answer).status == "wrong" for key in secrets)
        page = re.sub(r"<[^>]*>", "", check(site, path, {"action": "solution"}))
        assert len(shown) > 8 and shown not in page


def reading(site, part):
    return site.post(site.link("ada"), "/read", {"3a": part.answer}).json["parts"]["3a"]["reading"]


def test_a_slip_in_a_quiz_leads_to_practice_only_once_it_is_returned(site):
    site.submit("ada", {"1a": "4 5 6 7"})
    assert "From your quizzes" not in site.get("/practice").text
    site.release()
    page = site.get(site.link("ada") + "/practice").text
    assert re.search(r'From your quizzes.*flips it first.*value="conv.1d".*Topics', page, re.S)
    assert 'value="conv.1d">Practise this' in site.get("/q/hw/results").text


@pytest.mark.parametrize(("head", "offered"), [("", True), ("opens = 2999-01-01T00:00:00", False)])
def test_an_own_exercise_is_offered_once_its_quiz_opens(classroom, head, offered):
    classroom.write("own/square.py", OWN_EXERCISE.replace("[7.0]", "range(3, 900)"))
    classroom.write("own/square.md", OWN_TEXT)
    classroom.issue(head, '[[question]]\nexercise = "own/square.py"\n')
    site = classroom.site()
    assert ("Square" in site.get(site.link("sam") + "/practice").text) == offered
    reply = site.post(site.link("sam"), "/practice", {"topic": "own"})
    assert reply.status_code == (303 if offered else 400)
    assert not offered or "A square has side" in site.get(reply.location).text
