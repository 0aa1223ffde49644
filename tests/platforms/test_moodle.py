"""Reads the export back by Moodle's rules for cloze gaps, sharing no code with the writer."""

import base64
import html
import re

import pytest
from lxml import etree

import grader
from grader.store.record import Record

GAP = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)


def shown(text):
    stored = html.unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")
    return html.unescape(re.sub("</?span[^>]*>", "", stored))


def mark(gap, typed):
    """Whether the gap takes `typed` as right, and its feedback."""
    for alternative in gap[2].split("~"):
        sign, answer, feedback = ALTERNATIVE.fullmatch(alternative).groups()
        if gap[1] == "NUMERICAL" and answer != "*":
            value, tolerance = map(float, answer.split(":"))
            if abs(float(typed) - value) <= tolerance + 1e-14:
                return sign == "=", shown(feedback)
        elif answer == "*" or shown(answer) == typed:
            return sign == "=", shown(feedback)
    return False, ""


def exported(folder, tmp_path, variants=None, **options):
    notes = grader.export(folder, "moodle", tmp_path / "quiz.xml", variants, **options)
    return etree.parse(tmp_path / "quiz.xml").findall("question[@type='cloze']"), "\n".join(notes)


def gaps(question):
    return GAP.findall(question.findtext("questiontext/text"))


def test_every_key_is_right_and_its_neighbours_are_wrong(mixed, tmp_path):
    questions, _ = exported(mixed, tmp_path)
    with Record(mixed) as record:
        issued = [record.papers.variants(student.id) for student in record.people.all()]
    variants = [own[slot] for slot in range(5) for own in issued]
    for question, variant in zip(questions, variants, strict=False):
        found = iter(gaps(question))
        worth = []
        for part in variant.parts:
            own = [next(found) for _ in part.key]
            worth.append(sum(int(gap[0]) for gap in own) / part.weight)
            for index, (gap, key) in enumerate(zip(own, part.key, strict=True)):
                if isinstance(key, tuple):
                    assert all(mark(gap, o)[0] == (o in key) for o in part.kind.actions)
                    continue
                assert mark(gap, part.kind.cells(part.key)[index])[0]
                allowed = part.tolerance[index]
                for step in (-1, 1):
                    assert mark(gap, key + 0.99 * step * allowed)[0]
                    right, feedback = mark(gap, key + 1.1 * step * allowed)
                    assert not right and len(feedback) > 20
        assert next(found, None) is None
        assert worth == pytest.approx([worth[0]] * len(worth))
    assert len(questions) >= len(variants)


def test_parts_that_moodle_cannot_mark_are_named(mixed, tmp_path):
    questions, notes = exported(mixed, tmp_path, variants=2)
    assert "6a (perceptron.logic, weights), 2 variants: left out" in notes
    assert re.search(r"7. \(conv.symbolic, .*formulas", notes)
    assert not any(" 6." in question.findtext("name/text") for question in questions)


def test_each_text_carries_its_figures(mixed, tmp_path):
    questions, _ = exported(mixed, tmp_path, variants=1, solutions=True)
    count = 0
    for text in (q.find(tag) for q in questions for tag in ("questiontext", "generalfeedback")):
        files = {file.get("name"): base64.b64decode(file.text) for file in text.findall("file")}
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', text.findtext("text"))) == set(files)
        for data in files.values():
            assert etree.fromstring(data).tag == "{http://www.w3.org/2000/svg}svg"
            count += 1
    assert count


def test_a_named_mistake_gets_its_feedback(issue, tmp_path):
    givens = '{ signal = [1, 2, 3, 4, 5, 6], kernel = [-1, 1, 1], padding = "valid" }'
    folder = issue(questions=f'[[question]]\nexercise = "conv.1d"\ngivens = {givens}')
    [question], _ = exported(folder, tmp_path)
    assert [mark(gap, key)[0] for key, gap in enumerate(gaps(question))] == [True] * 4
    right, feedback = mark(gaps(question)[0], 4)
    with Record(folder) as record:
        assert not right and feedback.endswith(record.own.exercise("conv.1d").feedback["unflipped"])


@pytest.mark.parametrize("text", [r"\frac{a}{b} ~ #1 & <b>", "=50%", "ends in \\"])
def test_any_text_survives_inside_a_gap(text):
    from grader.platforms.moodle import _escaped

    [gap] = GAP.findall(f"{{1:MULTICHOICE:=x~%0%{_escaped(text)}#{_escaped(text)}}}")
    assert mark(gap, text) == (False, text)


def test_a_failed_export_keeps_the_earlier_file(issue, tmp_path):
    folder = issue(questions='[[question]]\nexercise = "perceptron.logic"')
    (tmp_path / "quiz.xml").write_text("earlier")
    with pytest.raises(grader.InputError, match="no part"):
        exported(folder, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_keys_are_not_written_among_the_handouts(mixed):
    with pytest.raises(grader.InputError, match="handed to students"):
        grader.export(mixed, "moodle", mixed / "students" / "quiz.xml")


def test_solutions_go_only_on_request_and_the_settings_are_named(mixed, tmp_path):
    questions, notes = exported(mixed, tmp_path, variants=1)
    assert not any(question.findtext("generalfeedback/text") for question in questions)
    assert "Right answer, General feedback, Specific feedback, Whether correct, Marks" in notes
    assert "Last attempt" in notes
    questions, _ = exported(mixed, tmp_path, variants=1, solutions=True)
    assert all("nswer: " in question.findtext("generalfeedback/text") for question in questions)


def test_text_is_safe_from_moodles_parser_and_emoticons(mixed, tmp_path):
    from grader.platforms.rich_text import PlatformHtml, cdata

    exported(mixed, tmp_path, variants=1)
    xml = (tmp_path / "quiz.xml").read_text()
    assert xml.count("<text>") == xml.count("<text><![CDATA[") > 0
    assert etree.fromstring(f"<a>{cdata('x]]>y')}</a>").text == "x]]>y"
    page = PlatformHtml("", ".svg", tex=True).prose("**(h)** Find it.")
    assert '<span class="nolink">(h)</span></strong> Find it.' in page


def test_the_key_that_moodle_shows_is_rounded_as_asked(issue, tmp_path):
    [question], _ = exported(
        issue(questions='[[question]]\nexercise = "backprop.step"'), tmp_path, 1
    )
    for gap in gaps(question):
        shown_key, centre = (answer.split(":")[0] for answer in gap[2].split("~")[:2])
        assert re.fullmatch(r"=-?\d+\.\d{1,6}", shown_key) and len(centre) < 16


SELECT_ALL = """
from grader import Draw, Exercise, Givens, Work

class Number(Givens):
    n: int

def draw(rng: Draw) -> Number:
    return Number(rng.pick([7]))

def solve(given: Number, work: Work) -> None:
    true = ["prime", "even"] if work.slips("even") else ["prime"]
    work.choices("kinds", true, ["prime", "even", "square"])

exercise = Exercise("Seven", draw, solve, mistakes={"even": "Seven is odd."})
"""


def test_a_select_all_part_keeps_its_feedback(classroom, tmp_path):
    classroom.write("own/square.md", "Take << n >>.\n\n@part kinds\nIt is?\n\n@solution\nPrime.\n")
    classroom.write("own/square.py", SELECT_ALL)
    classroom.issue(questions='[[question]]\nexercise = "own/square.py"')
    [question], _ = exported(tmp_path / "course" / "hw3", tmp_path)
    assert mark(gaps(question)[1], "yes")[1].endswith("Seven is odd.")
    assert mark(gaps(question)[0], "no")[1].startswith("Test each option")
