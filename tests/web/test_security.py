import logging
import re

import pytest
from msgspec import structs

from grader.store.record import Record
from grader.web.access.headers import RedactingFormatter
from grader.web.access.limits import MAX_REQUEST_BYTES, RateLimit


def test_a_link_reaches_no_other_students_work(site):
    receipt = site.submit("bo", {"1a": "31337 1 2 3"}).location
    site.release()
    ada = site.link("ada")
    assert site.get(ada + receipt).status_code == 404
    for path in ("", "/results", "/results?id=bo&student=bo"):
        page = site.get(ada + path).text
        assert "31337" not in page and site.link("bo") not in page and site.instructor not in page
    round_of_bo = site.post(site.link("bo"), "/practice", {"topic": "conv.1d"}).location
    assert site.get(ada + round_of_bo).status_code == 404


def test_nothing_before_release_depends_on_the_key(site):
    """With the stored keys changed, right answers become wrong, and every page stays the same."""
    link, answers = site.link("ada"), site.keys("ada")
    receipt = site.submit("ada", answers).location

    def everything():
        pages = [site.get(path).text for path in (link, receipt, link + "/results")]
        return [*pages, site.get("/").text, site.post(link, "/read", answers).text]

    def changed(part):
        key = tuple(x + 7 if isinstance(x, float) else "7" for x in part.key)
        return structs.replace(part, key=key)

    before = everything()
    with Record(site.folder) as record, record.writing():
        variants = record.papers.variants("ada")
        variants = [structs.replace(v, parts=tuple(map(changed, v.parts))) for v in variants]
        record.papers.rekey(record.papers.of("ada").with_variants(variants), 0)
    assert everything() == before


@pytest.mark.parametrize("policy", ["none", "score", "full"])
def test_no_page_holds_a_key_before_release(make_site, policy):
    site = make_site(f'[policy]\nfeedback = "{policy}"\n')
    link, keys = site.link("ada"), site.keys("ada")
    digits = re.findall(r"\d\.\d{3}[1-9]", " ".join(keys.values()))
    guesses = dict.fromkeys(keys, "0.5")
    paths = [link, site.submit("ada", guesses).location, link + "/results", link + "/practice"]
    seen = "".join(site.get(path).text for path in paths) + site.post(link, "/read", guesses).text
    assert digits and not [number for number in digits if number in seen]
    site.release()
    assert all(number in site.get(link + "/results").text for number in digits)


def test_a_post_needs_the_links_own_form_token(site):
    link, form = site.link("ada"), {"action": "submit", "1a": "0 1 2 3"}
    for token in ("", site.csrf(site.link("bo"))):
        site.get(link)
        assert site.client.post("/q/hw", data=form | {"csrf": token}).status_code == 403
    foreign = {"Sec-Fetch-Site": "cross-site"}
    reply = site.client.post("/q/hw", data=form | {"csrf": site.csrf(link)}, headers=foreign)
    assert reply.status_code == 403 and site.attempts() == []
    site.get(site.instructor)
    assert site.client.post("/staff/q/hw/release", data={"sure": "on"}).status_code == 403


def test_every_page_has_strict_headers_and_keeps_names_as_text(site):
    site.submit("bo", {"1a": "</textarea><script>1</script>"})
    teacher = [site.instructor + path for path in ("", "/student?id=bo", "/report")]
    for path in ("/", "/missing", site.link("bo"), *teacher):
        reply = site.get(path)
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert reply.headers["Referrer-Policy"] == "no-referrer"
        assert reply.headers["Cache-Control"] == "no-store"
        assert "<script>" not in reply.text


def test_an_oversized_request_is_refused(site):
    reply = site.submit("ada", {"1a": "1" * MAX_REQUEST_BYTES})
    assert reply.status_code == 413 and site.attempts() == []


def test_a_flood_through_one_link_stops_nobody_else_at_that_address(site):
    flood = site.link("ada") + "/results"
    assert any(site.get(flood).status_code == 429 for _ in range(2000))
    assert site.submit("bo", {"1a": "0 1 2 3"}).status_code == 303


def test_a_rate_limit_refills():
    now = [0.0]
    limit = RateLimit(2, 1, lambda: now[0])
    assert [limit.allows("a") for _ in range(3)] == [True, True, False]
    now[0] = 1.0
    assert [limit.allows("a") for _ in range(2)] == [True, False]


def test_logs_hold_no_link(site):
    for link in (site.link("ada"), site.instructor):
        entry = logging.makeLogRecord({"msg": "Exception while serving %s/x", "args": (link,)})
        assert RedactingFormatter().format(entry).endswith("/[secret]/x")
