"""Plain questions on paper."""

import base64
import io
import re
from pathlib import Path

from PIL import Image

import grader
from grader.paper.confirming import transcribe

QUESTIONS = """
[[question]]
text = "Which has slope 0 below 0?"
options = ["tanh", "ReLU", "sigmoid"]
answer = "ReLU"

[[question]]
text = "Why do deep sigmoid networks learn slowly?"
rubric = { "slopes are small" = 1, "they multiply" = 1 }
"""


def test_a_handwritten_text_is_marked_from_its_picture_and_never_for_another(classroom, exam):
    classroom.issue(questions=QUESTIONS)
    exam.print()
    texts = {"p001": "Small slopes multiply", "p002": "No idea", "p003": ""}
    pages = [page for name, text in texts.items() for page in exam.pages(name, {"2a": text})]
    exam.scan(exam.feed("all-scans.pdf", pages))
    assert [(case["student"], case["kind"]) for case in classroom.review()] == [
        ("JDoe", "text"),
        ("00123", "text"),
    ]
    site = classroom.site()
    site.get(site.instructor)
    page = site.get("/staff/q/hw3/case?id=JDoe").text
    crop = Image.open(io.BytesIO(base64.b64decode(re.search('jpeg;base64,(.*?)"', page)[1])))
    assert crop.width > 2 * crop.height and "they multiply" in page
    with grader.Record(Path("hw3")) as record:
        for paper in ("p001", "p002"):  # "as the key" must not make two texts the same
            transcribe(record, paper, {"2a": "="})
    exam.decide("text", "all", "JDoe")
    assert [classroom.score(who) for who in ("JDoe", "00123", "sam")] == [3, "held", 1]
