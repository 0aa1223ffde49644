import pytest
from click.testing import CliRunner

from grader import InputError, write_gradebook
from grader.cli import main
from grader.model.grade import Grade
from grader.store.record import Record


@pytest.fixture(scope="module")
def folder(issue):
    return issue()


@pytest.fixture
def write(folder):
    """Zoë has 7.5, Dele has 0, José's file is unreadable, and the others sent nothing."""

    def write(platform, template=None, most=10, name=None, **options):
        marks = [("graded", 7.5), ("missing", 0), ("unreadable", 0), ("missing", 0), ("graded", 0)]
        warnings = []
        with Record(folder) as record:
            grades = [
                Grade(s, *mark, most) for s, mark in zip(record.people.all(), marks, strict=True)
            ]
            grades[0].student.name = name or grades[0].student.name
            data = write_gradebook(
                record, grades, platform, template, warn=warnings.append, **options
            )
        return data.decode("utf-8-sig").splitlines(), "\n".join(warnings)

    return write


CANVAS = [
    "Student,ID,SIS User ID,SIS Login ID,Section,HW3 (5521)",
    "    Points Possible,,,,,10",
    '"Müller, Zoë",4101,00012345,zmuller,Statics A,7.5',
    '"Okafor, Dele, Jr.",4104,00700981,dokafor,Statics B,0',
]
BLACKBOARD = [
    "Last Name,First Name,Username,Student ID,HW3 [Total Pts: 10 Score] |90211",
    "Müller,Zoë,zmuller,00012345,7.5",
    '"Okafor, Jr.",Dele,dokafor,00700981,0',
]
BRIGHTSPACE = [
    "OrgDefinedId,Username,HW3 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
    "#00012345,#zmuller,7.5,#",
    "#00700981,#dokafor,0,#",
]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("canvas_gradebook.csv", CANVAS),
        ("canvas_gradebook_semicolon.csv", CANVAS),
        ("blackboard_gradecenter.csv", BLACKBOARD),
        ("blackboard_gradecenter.xls", BLACKBOARD),
        ("brightspace_grades.csv", BRIGHTSPACE),
    ],
)
def test_a_download_keeps_only_our_column_and_marked_students(write, rosters, name, expected):
    lines, warnings = write(name.split("_")[0], rosters / name)
    assert lines == expected
    assert all(student in warnings for student in ("20475560", "20481177", "20490312"))


def test_moodles_worksheet_keeps_its_participants_and_dates(write, rosters):
    lines, _ = write("moodle", rosters / "moodle_grading_worksheet.csv")
    assert lines[1] == (
        "Participant 70311,Zoë Müller,00012345,zoe.muller@example.edu,Submitted for grading,7.5,"
        '10.00,Yes,"Tuesday, 15 December 2026, 2:05 PM",-,'
    )


@pytest.mark.parametrize(
    ("platform", "header", "last"),
    [
        (
            "canvas",
            "Student,ID,SIS User ID,SIS Login ID,Section,HW3",
            '"Dele Okafor, Jr.",,00700981,dokafor,,0',
        ),
        (
            "moodle",
            "ID number,Username,Email address,HW3",
            "00700981,dokafor,dele.okafor@example.edu,0",
        ),
        (
            "gradescope",
            "Name,SID,Email,HW3",
            '"Dele Okafor, Jr.",00700981,dele.okafor@example.edu,0',
        ),
        ("blackboard", "Username,Student ID,HW3", "dokafor,00700981,0"),
        (
            "brightspace",
            "OrgDefinedId,Username,HW3 Points Grade,End-of-Line Indicator",
            "00700981,dokafor,0,#",
        ),
    ],
)
def test_layouts_without_a_download(write, platform, header, last):
    lines, _ = write(platform)
    assert (lines[0], lines[-1]) == (header, last)


def test_scores_are_scaled_to_the_column_and_that_is_said(write, rosters):
    lines, warnings = write("canvas", rosters / "canvas_gradebook.csv", most=30, column="hw2")
    assert lines[0].endswith("HW2 (5520)") and lines[2].endswith(",2.5")
    assert "scaled from 30 to the column's 10" in warnings


def test_zero_missing_spares_an_unreadable_submission(write):
    lines, warnings = write("blackboard", zero_missing=True)
    assert len(lines) == 5 and "unreadable: 20481177" in warnings


def test_a_name_is_never_a_formula(write):
    assert write("gradescope", name="=1+1")[0][1].startswith("'=1+1,")


def test_canvas_own_number_is_not_taken_for_a_student_number(write, tmp_path):
    (tmp_path / "t.csv").write_text("Student,ID,SIS Login ID,Section,HW3\nOther,00012345,x,A,\n")
    lines, warnings = write("canvas", tmp_path / "t.csv")
    assert len(lines) == 1 and "no row for them: 00012345" in warnings


@pytest.mark.parametrize(
    ("platform", "text", "message"),
    [
        ("canvas", "Username,HW3\nzmuller,\n", "no Canvas ID column"),
        ("blackboard", "Username,HW33\nzmuller,\n", "did you mean HW33"),
        ("blackboard", "Username,HW3 |1,HW3 |2\nzmuller,,\n", "Several columns"),
        ("blackboard", "Username,Student ID,HW3\nzmuller,00700981,\n", "line 2: This row fits"),
        ("moodle", "Username,HW3\nzmuller,\nZMuller,\n", "line 3: 00012345 is also on line 2"),
    ],
)
def test_a_doubtful_download_is_refused(write, tmp_path, platform, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        write(platform, tmp_path / "t.csv")


def test_the_command_goes_from_submissions_to_an_upload(folder, rosters, answers, tmp_path):
    (tmp_path / "a.txt").write_text(answers(folder, "00012345", wrong=["2a"]))
    template, out = rosters / "brightspace_grades.csv", tmp_path / "upload.csv"
    options = ["--platform", "brightspace", "--template", template, "--out", out]
    result = CliRunner().invoke(main, map(str, ["gradebook", folder, tmp_path / "a.txt", *options]))
    assert result.exit_code == 0, result.output
    assert out.read_text().splitlines()[1:] == ["#00012345,#zmuller,5,#"]
