import random
from collections import Counter
from contextlib import closing

import pytest

from grader.errors import InputError
from grader.store.practice import Rounds
from grader.store.record import Record
from grader.web.app import practice_app
from grader.web.practice import rounds
from grader.web.practice.rounds import choose

TOPIC = {"topic": "backprop.step", "difficulty": "easy"}


def kept(site):
    return closing(Rounds(site.folder / "instructor" / "practice.sqlite", "ada"))


def begin(site):
    address = site.post(site.link("ada"), "/practice", TOPIC).location
    with kept(site) as history:
        variant = history.find(address.rpartition("/")[2]).variant
    return address.removeprefix(site.link("ada")), variant


def test_a_round_is_marked_step_by_step_and_solved_on_request(site):
    link, (path, variant) = site.link("ada"), begin(site)
    page = site.post(link, path, {"1a": variant.parts[0].answer}).text
    assert page.count('class="mark ') == page.count('class="mark correct"') == 1
    assert "Hint" in page and 'class="solution"' not in page
    assert 'class="solution"' in site.post(link, path, {"action": "solution"}).text
    assert "To work on" in site.get(link + "/practice").text
    assert site.attempts() == []


def test_a_round_put_right_still_counts_as_missed(site):
    for slip in (False, True):
        path, variant = begin(site)
        keys = {f"1{chr(97 + index)}": part.answer for index, part in enumerate(variant.parts)}
        if slip:
            first = variant.parts[0]
            wrong = first.kind.write(tuple(x + 3 for x in first.key))
            site.post(site.link("ada"), path, {"1a": wrong})
        assert "Every step is right" in site.post(site.link("ada"), path, keys).text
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
        assigned = record.papers.variants(owner)[2]
    monkeypatch.setattr(rounds, "make_variant", lambda *_: assigned)
    assert site.post(site.link("ada"), "/practice", TOPIC).status_code == 409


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
