import io

import openpyxl
import pytest

from grader import InputError
from grader.files.tables import read_table

ROWS = [["id", "1a"], ["007", "[1, 2, 3]"], ["Zoë", "[4, 5, 6]"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'id,1a\n007,"[1, 2, 3]"\nZoë,"[4, 5, 6]"\n',
        'id, 1a\r007, "[1, 2, 3]"\rZoë, "[4, 5, 6]"',
        "id;1a\r\n007;[1, 2, 3]\r\n;\r\nZoë;[4, 5, 6]\r\n",
        "id\t1a\n007\t[1, 2, 3]\nZoë\t[4, 5, 6]\n",
        'sep=;\nid;1a\n="007";[1, 2, 3]\nZoë;[4, 5, 6]\n',
    ],
)
def test_every_way_of_saving_gives_the_same_cells(text, encoding):
    assert [cells for _, cells in read_table(text.encode(encoding), "t")] == ROWS


def test_lines_are_the_files_own():
    assert read_table(b'a,b\n\n"x\ny",1\nz,2', "t") == [
        (1, ["a", "b"]),
        (3, ["x\ny", "1"]),
        (5, ["z", "2"]),
    ]


def test_a_workbook_gives_its_fullest_sheet_and_whole_numbers():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["id", "1a"], [], [20475560, 0.1 + 0.2]):
        sheet.append(row)
    book.save(data := io.BytesIO())
    assert read_table(data.getvalue(), "t") == [(1, ["id", "1a"]), (3, ["20475560", "0.3"])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'id,name\n1,"Ann\n2,Bo\n', "line 2: A quotation mark"),
        (b"%PDF-1.7\n", "not a table"),
        (b"PK\x03\x04cut off", "cannot be opened"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "t")
