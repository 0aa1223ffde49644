from pathlib import Path

import pytest

from grader import InputError
from grader.roster.reading import read_roster

SAMPLES = Path(__file__).parents[1] / "samples" / "rosters"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_each_platform_gives_the_same_students(path):
    assert [(student.id, student.name) for student in read_roster(path)] == [
        ("00012345", "Zoë Müller"),
        ("20475560", "Thị Lan Nguyễn"),
        ("20481177", "José Ángel Núñez García"),
        ("20490312", "Siobhán O'Dwyer"),
        ("00700981", "Dele Okafor, Jr."),
    ]


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("canvas_gradebook.csv", {"login": "zmuller", "canvas": "4101"}),
        ("brightspace_grades.csv", {"login": "zmuller", "email": "zoe.muller@example.edu"}),
        ("moodle_grading_worksheet.csv", {"moodle": "70311", "email": "zoe.muller@example.edu"}),
    ],
)
def test_every_identifier_is_kept(name, others):
    assert read_roster(SAMPLES / name)[0].identifiers == {"number": "00012345", **others}


@pytest.mark.parametrize(
    "text",
    [
        " JDoe \n\n00123\nJDoe\n",
        "# Section 1, Fall\nJDoe\n00123",
        "Student ID\nJDoe\n00123\n",
        "Student,Name\nJDoe,J\n00123,K\nTotal,2\n",
        "Class list\n\n,name,id\n,J,JDoe\n,name,id\n,K,00123.0\n",
        "SID,Username,Role\n,JDoe,Student\n9,boss,Instructor\n8,aide,TA\n00123,k,Student\n",
    ],
)
def test_typed_lists(read, text):
    assert [student.id for student in read(text)] == ["JDoe", "00123"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no students"),
        ("id,name\n", "no students"),
        ("name\nAnn Lee\n", "line 1: No column identifies"),
        ("a1,Ann\na2,Bo\n", "No row of headings"),
        ("id,name\n1,Ann\n,Bo\n", "line 3: Bo has no ID"),
        ("id,name\nab,Ann\nAB,Bo\n", "line 3: The ID AB is also on line 2"),
        ("name,id\nLee, Ann,1\nBo,2\n", "line 2: This row has more cells"),
        ("id,name\n2.04756E+11,Ann\n", "line 2: A spreadsheet has rounded"),
    ],
)
def test_refusals_name_the_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
