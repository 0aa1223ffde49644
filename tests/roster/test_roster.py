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


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Иван Петров", "cp1251"),
        ("Γιώργος", "cp1253"),
        ("Jiří Dvořák", "cp1250"),
        ("Michał Wójcik", "cp1250"),
        ("Çağla Şükrü", "cp1254"),
        ("王伟", "gbk"),
        ("山田太郎", "shift_jis"),
        ("José Müller", "mac_roman"),
        ("Zoë Müller".encode().decode("cp1252"), "utf-8"),
        ("Th? Lan Nguy?n", "cp1252"),
    ],
)
def test_garbled_names_are_refused_with_the_remedy(tmp_path, names, encoding):
    (tmp_path / "r.csv").write_bytes(f"id,name\n1,Ann\n2,{names}\n".encode(encoding))
    with pytest.raises(InputError, match=r"CSV.{1,2}UTF-8"):
        read_roster(tmp_path / "r.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_western_names_are_kept(tmp_path, encoding):
    names = ["Zoë Müller-García", "JOSÉ NÚÑEZ", "Søren Ærø", "Þórður", "João O’Brien", "D’Évry"]
    text = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names))
    (tmp_path / "r.csv").write_bytes(text.encode(encoding))
    assert [student.name for student in read_roster(tmp_path / "r.csv")] == names


@pytest.mark.parametrize(
    "damaged", ["2E+11", "1234567890123450000", "20,475,560", "01-Mar", "2001-03-01", "#REF!"]
)
def test_an_id_that_a_spreadsheet_changed_is_refused(read, damaged):
    with pytest.raises(InputError, match="line 2: A spreadsheet has"):
        read(f"id;name\n{damaged};Ann\n")


@pytest.mark.parametrize(
    ("text", "identifiers"),
    [
        (
            "Efternamn,Förnamn,Användarnamn,Student-nr,A,T,HW [Poäng: 10 Resultat] |7\n"
            "Lee,Ann,alee,17,,Ja,\n",
            {"login": "alee", "number": "17"},
        ),
        (
            "Tunniste,Koko nimi,Osoite,Tila,Arvosana,Enintään,Muutettavissa,Palautus,Arvioitu\n"
            'Osallistuja 71,Ann Lee,ann@example.edu,Ei,,"10,00",Kyllä,-,-\n',
            {"email": "ann@example.edu", "moodle": "71"},
        ),
        ("Имя,Фамилия,Почта\nAnn,Lee,ann@example.edu\n", {"email": "ann@example.edu"}),
    ],
)
def test_platform_files_in_other_languages_go_by_their_layout(read, text, identifiers):
    assert [(s.name, s.identifiers) for s in read(text)] == [("Ann Lee", identifiers)]


def test_sections_and_groups_are_kept(read):
    assert read_roster(SAMPLES / "canvas_gradebook.csv")[0].section == "Statics A"
    assert read_roster(SAMPLES / "moodle_participants.csv")[0].section == "Group A"
    [student] = read("id,Section\n1,Lab 2\n1,Lecture\n1,Lab 2\n")
    assert (student.section, student.identifiers) == ("Lab 2, Lecture", {})


def test_any_word_may_stand_in_a_unicode_roster(read):
    assert read("id,name,note\n1,Иван Dvořák,5 µm ±2\n")[0].name == "Иван Dvořák"
