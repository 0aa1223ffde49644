"""The report on a quiz and on the term, with links to the work behind it."""

from flask import g, url_for

from grader.grading.totals import totals
from grader.reports.findings import stored_findings
from grader.reports.report import quiz_sections, term_sections
from grader.web.access import rules
from grader.web.staff.routing import routes, staff_page


@routes.get("/q/<quiz>/report")
@rules.ta
def report() -> str:
    body = quiz_sections(g.record, stored_findings(g.record), _address)
    return staff_page("report", title=g.record.quiz.title, body=body)


@routes.get("/report")
@rules.ta
def term_report() -> str:
    body = term_sections(g.course, totals(g.course), stored_findings, _address)
    return staff_page("report", title="Term report", body=body)


def _address(quiz: str, student: str) -> str:
    if not quiz:
        return url_for("staff.student", id=student)
    return url_for("staff.work" if student else "staff.report", quiz=quiz, id=student or None)
