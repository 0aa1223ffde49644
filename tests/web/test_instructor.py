import csv
import io

import pytest
from click.testing import CliRunner

from grader.cli import main


def links(site, *options):
    return CliRunner().invoke(main, ["links", str(site.folder), *options])


def test_the_overview_shows_who_has_submitted(site):
    site.submit("ada", site.keys("ada"))
    page = site.get(site.instructor).text
    assert "1 of 3 submitted" in page and page.count(">Not yet<") == 2
    assert "10 of 10" in site.get(site.instructor + "/student?id=ada").text


def test_an_override_changes_the_score_and_can_be_undone(site):
    site.submit("ada", {"1a": "4 5 6 7"})
    for form, total in (({"score": "1.5"}, ">1.5 of 10"), ({"remove": ""}, ">0 of 10")):
        reply = site.adjust("ada", action="override", label="1a", reason="Appeal", **form)
        assert total in site.get(reply.location.partition("#")[0]).text


@pytest.mark.parametrize(
    "form",
    [
        {"action": "override", "label": "1a", "score": "many", "reason": "x"},
        {"action": "override", "label": "1a", "score": "nan", "reason": "x"},
        {"action": "override", "label": "9z", "score": "1", "reason": "x"},
        {"action": "override", "score": "1", "reason": "No part is named."},
        {"action": "override", "label": "1a", "score": "", "reason": "x"},
        {"action": "bonus", "points": "inf", "reason": "x"},
        {"action": "undo", "number": "99999999999999999999999"},
        {"action": "extend", "due": "soon"},
    ],
)
def test_a_bad_adjustment_is_explained(site, form):
    reply = site.adjust("ada", **form)
    assert reply.status_code == 400 and 'role="alert"' in reply.text


def test_the_gradebook_names_whoever_it_leaves_out(site):
    for student in ("ada", "bo"):
        site.submit(student, site.keys(student))
    assert (
        "Left out"
        in site.post(site.instructor, "/gradebook", {"platform": "moodle", "maximum": "10"}).text
    )
    site.submit("cy", {"1a": "0 1 2 3"})
    reply = site.post(site.instructor, "/gradebook", {"platform": "moodle", "maximum": "10"})
    assert reply.mimetype == "text/csv"
    assert [row[-1] for row in csv.reader(io.StringIO(reply.text))][1:] == ["10", "10", "2"]


def test_links_are_a_table_for_mail_merge(site):
    rows = list(csv.DictReader(io.StringIO(links(site, "--url", "https://q.example/").stdout)))
    assert [row["link"] for row in rows] == [
        "https://q.example" + site.link(student) for student in ("ada", "bo", "cy")
    ]
    assert [rows[0]["name"], rows[2]["name"]] == ["Ada Núñez", "'=Cy"]
    assert links(site, "--url", "q.example").exit_code == 2


def test_revoking_ends_the_old_link_at_once_and_keeps_the_work(site):
    site.submit("ada", {"1a": "0 1 2 3"})
    old, other = site.link("ada"), site.link("bo")
    assert links(site, "--revoke", "ada", "--revoke", "nobody").exit_code == 2
    assert site.get(old).status_code == 200
    assert links(site, "--revoke", "ada").stdout.strip().endswith(site.link("ada"))
    assert [site.get(link).status_code for link in (old, other)] == [404, 200]
    assert "Your attempts" in site.get(site.link("ada")).text


def test_the_instructors_link_can_be_replaced(site):
    assert links(site, "--instructor").stdout.strip().endswith(site.instructor)
    new = links(site, "--revoke-instructor", "--url", "http://localhost").stdout.strip()
    assert [site.get(link).status_code for link in (site.instructor, new)] == [404, 200]
