import re
from collections import Counter

import pytest

from grader.roster.staff import add_staff
from grader.store.course import CourseRecord
from grader.web.access.rules import check_rules, rule_of

ADMITTED = {
    "student": {"student", "another student"},
    "ta": {"ta", "instructor"},
    "instructor": {"instructor"},
}
# A route that anyone may open must be named here too, so that none is public by a slip.
PUBLIC = {"asset", "access.enter", "access.leave"}


def test_every_route_admits_just_those_whom_its_rule_names(site):
    with CourseRecord(site.folder) as course:
        ta = add_staff(course, "Tam", "ta")
    receipt = site.submit("ada", {"1a": "31337 1 2 3"}).location.rpartition("/")[2]
    links = {"student": site.link("ada"), "another student": site.link("bo")}
    links |= {"ta": ta, "instructor": site.instructor}
    visitors = {"stranger": (site.app.test_client(), "")}
    visitors |= {who: (site.browser(link), site.csrf(link)) for who, link in links.items()}
    values, walked = {"quiz": "hw", "code": receipt, "student": "ada"}, Counter()
    for route in site.app.url_map.iter_rules():
        rule = rule_of(site.app, route.endpoint)
        assert (rule == "public") == (route.endpoint in PUBLIC), route
        if rule == "public":
            continue
        assert (rule != "student") == route.rule.startswith("/staff"), route
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda m: values.get(m[1], "1"), route.rule)
        for method in route.methods & {"GET", "POST"}:
            for who, (client, token) in visitors.items():
                reply = client.open(f"{path}?id=ada", method=method, data={"csrf": token})
                refused = reply.status_code in (401, 403)
                assert refused == (who not in ADMITTED[rule]), (who, method, path)
                assert reply.status_code < 500, (who, method, path)
                if who in ("stranger", "another student"):
                    assert "31337" not in reply.text and "Núñez" not in reply.text
                if method == "POST" and not refused:
                    assert client.post(path).status_code == 403, path
                walked[rule] += 1
    assert walked.keys() == ADMITTED.keys()


def test_a_route_with_no_rule_is_never_served(site):
    site.app.add_url_rule("/forgotten", "forgotten", lambda: "the keys")
    with pytest.raises(LookupError, match="forgotten"):
        check_rules(site.app)
    reply = site.get("/forgotten")
    assert reply.status_code == 500 and "the keys" not in reply.text
