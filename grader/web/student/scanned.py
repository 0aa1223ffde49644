"""A student's own scanned pages, once they may see their marks."""

from flask import Response, abort, g

from grader.grading.grades import grade_student
from grader.model.grade import Grade
from grader.paper import returning
from grader.reports.returned import remarks
from grader.web.access import rules
from grader.web.pages import page
from grader.web.student.quiz import routes


@routes.get("/pages")
@rules.student
def scanned_pages() -> str:
    grade = _shown_grade()
    papers = returning.counted_papers(g.record, grade)
    return page(
        "student/scanned",
        title=g.record.quiz.title,
        grade=grade,
        pages=[p for name in papers for p in returning.marked_pages(g.record, name, grade.parts)],
        points=returning.points,
        remark=returning.remark,
    )


@routes.get("/pages.pdf")
@rules.student
def scanned_pdf() -> Response:
    grade = _shown_grade()
    data = returning.marked_pdf(g.record, grade, remarks(grade)) or abort(404)
    download = {"Content-Disposition": "attachment; filename=marked-paper.pdf"}
    return Response(data, mimetype="application/pdf", headers=download)


def _shown_grade() -> Grade:
    if g.standing.shows not in ("full", "released") or g.standing.hidden:
        abort(404, "Your pages come back when your instructor releases the marks.")
    grade = grade_student(g.record, g.student)
    if not returning.counted_papers(g.record, grade):
        abort(404, "You have no marked paper in this quiz.")
    return grade
