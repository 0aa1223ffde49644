"""The class report: one HTML page."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median

from grader.model.grade import Grade
from grader.model.parts import labelled_parts
from grader.render.pages import environment
from grader.reports.copying import LISTED_BELOW, CopyFinder
from grader.reports.statistics import ClassStatistics
from grader.store.record import Record

_MOST_ROWS = 15
_MOST_PAIRS = 500
_COMMON = 3


def class_report(record: Record, grades: Iterable[Grade]) -> str:
    figures, finder = ClassStatistics(), CopyFinder()
    for grade in grades:
        parts = labelled_parts(record.quiz, record.papers.variants(grade.student.id, grade.paper))
        figures.add(grade, parts)
        finder.add(grade, parts)
    percents = figures.percents
    bins = Counter(min(int(percent // 10), 9) for percent in percents)
    mistakes = [
        (exercise, name, record.own.exercise(exercise).feedback.get(name, ""), count)
        for (exercise, name), count in figures.mistakes.most_common(_MOST_ROWS)
    ]
    resemblances = finder.resemblances()
    return (
        environment()
        .get_template("html/report.html")
        .render(
            title=record.quiz.title,
            statuses=figures.statuses,
            graded=len(percents),
            mean=fmean(percents) if percents else None,
            median=median(percents) if percents else None,
            bins=[bins[index] for index in range(10)],
            parts=sorted(figures.parts.items(), key=lambda item: _in_sheet_order(*item[0][:2])),
            mistakes=mistakes,
            patterns=[row for row in figures.patterns.most_common(_MOST_ROWS) if row[1] >= _COMMON],
            resemblances=resemblances[:_MOST_PAIRS],
            unlisted=max(0, len(resemblances) - _MOST_PAIRS),
            listed_below=LISTED_BELOW,
        )
    )


def _in_sheet_order(label: str, exercise: str) -> tuple[int, str, int, str]:
    return int("".join(filter(str.isdigit, label))), exercise, len(label), label
