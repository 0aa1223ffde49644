"""Reads the export back by Canvas's rules for QTI, sharing no code with the writer."""

import re
from decimal import Decimal
from zipfile import ZipFile

import pytest
from classroom import OWN_EXERCISE, OWN_TEXT
from lxml import etree

import grader
from grader.model.parts import labelled_parts
from grader.store.record import Record


def exported(folder, out, variants=None):
    notes = "\n".join(grader.export(folder, "canvas", out, variants))
    with ZipFile(out) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = etree.fromstring(files["imsmanifest.xml"])
    assert {f.get("href") for f in manifest.iter("{*}file")} == set(files) - {"imsmanifest.xml"}
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    groups = etree.fromstring(files[path]).findall(".//{*}section/{*}section")
    return {group.get("title").split()[1]: group for group in groups}, files, notes


@pytest.fixture(scope="module")
def quiz(mixed, tmp_path_factory):
    return exported(mixed, tmp_path_factory.mktemp("canvas") / "quiz.zip", variants=1)


def in_range(item, typed):
    exact, upper = (Decimal(item.findtext(f".//{{*}}{tag}")) for tag in ("varequal", "varlte"))
    return abs(round(Decimal(typed), 4) - exact) <= upper - exact


def blanks(item):
    """For each blank, its options by identifier and the one that is marked right."""
    for blank in item.iter("{*}response_lid"):
        labels = {
            o.get("ident"): o.findtext(".//{*}mattext") for o in blank.iter("{*}response_label")
        }
        right = item.findtext(f".//{{*}}varequal[@respident='{blank.get('ident')}']")
        yield blank.findtext("{*}material/{*}mattext"), list(labels.values()), labels[right]


def test_every_key_is_marked_right(mixed, quiz):
    with Record(mixed) as record:
        parts = labelled_parts(record.quiz, record.papers.variants("00012345"))
    kinds = set()
    for label, _, part, points in parts:
        if label not in quiz[0]:
            assert re.search(rf"^{label} .*left out", quiz[2], re.MULTILINE)
            continue
        group = quiz[0][label]
        assert float(group.findtext(".//{*}points_per_item")) == pytest.approx(points, abs=1e-4)
        assert group.findtext(".//{*}selection_number") == "1"
        [item] = group.findall("{*}item")
        text = item.findtext("{*}presentation/{*}material/{*}mattext")
        kinds.add(kind := item.findtext(".//{*}fieldentry"))
        if kind == "numerical_question":
            names = [f"Give only {part.kind.entry_name(i)}." for i in range(len(part.key))]
            index = 0 if len(names) == 1 else [name in text for name in names].index(True)
            assert in_range(item, part.kind.cells(part.key)[index])
            assert in_range(item, part.key[index])
            assert not in_range(item, part.key[index] + part.tolerance[index] + 0.0001)
            assert not in_range(item, 0)
        for name, options, right in blanks(item):
            index = int(name.removeprefix("entry")) - 1
            assert text.count(f"[{name}]") == 1
            if kind == "multiple_dropdowns_question":
                assert (right,) == part.key[index]
            else:
                assert part.kind.cells(part.key)[index] in options
                values = [float(o.replace("−", "-").replace(",", ".")) for o in options]
                assert values == pytest.approx([part.key[index]] * len(options))
    assert len(kinds) == 3


def test_figures_are_png_files_and_differences_are_named(quiz):
    groups, files, notes = quiz
    text = "".join(t.text or "" for group in groups.values() for t in group.iter("{*}mattext"))
    cited = re.findall(r'src="%24IMS-CC-FILEBASE%24/([^"]+)"', text)
    assert cited and all(files[name].startswith(b"\x89PNG") for name in cited)
    assert "<svg" not in text and "<math" in text
    assert "6a (perceptron.logic, weights), 1 variant: left out" in notes
    assert "only one entry is asked" in notes


def test_a_group_holds_every_variant_and_no_dropped_part(issue, tmp_path):
    groups, _, notes = exported(issue('[policy]\ndrop = ["2a"]'), tmp_path / "quiz.zip")
    assert {label: len(g.findall("{*}item")) for label, g in groups.items()} == {"1a": 5}
    assert "the quiz drops it" in notes


def test_text_fits_canvas_limits_and_keeps_its_spaces(quiz):
    for item in (item for group in quiz[0].values() for item in group.findall("{*}item")):
        text = item.findtext("{*}presentation/{*}material/{*}mattext")
        worked = item.findtext("{*}itemfeedback//{*}mattext")
        assert len(text) < 16_384 and 0 < len(worked) < 5_120
        assert "<mspace " not in text + worked
    assert any(
        "<mtext>\u2003" in t.text for g in quiz[0].values() for t in g.iter("{*}mattext") if t.text
    )


@pytest.mark.parametrize(("terms", "note"), [(700, "is TeX"), (5000, "longer than Canvas takes")])
def test_a_long_question_falls_back_to_tex_and_is_then_left_out(classroom, tmp_path, terms, note):
    classroom.write("own/square.py", OWN_EXERCISE)
    classroom.write("own/square.md", OWN_TEXT.replace("Double it.", "$x+y$ " * terms))
    classroom.issue(questions='[[question]]\nexercise = "own/square.py"')
    groups, _, notes = exported(tmp_path / "course" / "hw3", tmp_path / "quiz.zip")
    assert ("1b" in groups) == (terms == 700) and re.search(f"1b .*{note}", notes)


@pytest.mark.parametrize(
    ("counts", "kept", "attempts"),
    [("last", "keep_latest", "2"), ("best", "keep_highest", "2"), ("first", "keep_latest", "1")],
)
def test_the_attempt_that_counts_is_the_quizs(issue, tmp_path, counts, kept, attempts):
    _, files, _ = exported(
        issue(f'[policy]\nattempts = 2\ncounts = "{counts}"'), tmp_path / "q.zip", 1
    )
    [meta] = (etree.fromstring(data) for name, data in files.items() if "meta" in name)
    assert meta.findtext("{*}scoring_policy") == kept
    assert meta.findtext("{*}allowed_attempts") == attempts
