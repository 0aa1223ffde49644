import io
import zipfile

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


@pytest.mark.parametrize("place", ["AZ1048576", "XFD1000", "A600000"])
def test_a_stray_cell_far_away_is_refused(place):
    book = openpyxl.Workbook()
    book.active.append(["id", "1a"])
    book.active[place] = "x"
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match="stray cell"):
        read_table(data.getvalue(), "t")


@pytest.mark.parametrize(("piece", "count"), [(b"a\n", 600_000), (b"a,", 11_000_000)])
def test_too_many_rows_or_cells_are_refused(piece, count):
    with pytest.raises(InputError, match="at most 500,000 rows"):
        read_table(piece * count, "t")


def test_empty_rows_to_the_foot_of_the_sheet_do_not_count():
    assert read_table(b"id,1a\r\n" + b",\r\n" * 1_048_575, "t") == [(1, ["id", "1a"])]


def open_document(gap_below, gap_beside):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    empty = f'<table:table-cell table:number-columns-repeated="{gap_beside}"/>'
    gap = f'<table:table-row table:number-rows-repeated="{gap_below}">{empty}</table:table-row>'
    foot = f'<table:table-row table:number-rows-repeated="1000000">{empty}</table:table-row>'
    rows = f"<table:table-row>{cell}</table:table-row>{gap}<table:table-row>{empty}{cell}"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            '<office:spreadsheet xmlns:office="o" xmlns:table="t" xmlns:text="x">'
            f'<table:table table:name="S">{rows}</table:table-row>{foot}</table:table>'
            "</office:spreadsheet>",
        )
    return data.getvalue()


def test_an_open_document_sheet_has_the_same_limit():
    assert read_table(open_document(2, 1), "t") == [(1, ["x", ""]), (4, ["", "x"])]
    with pytest.raises(InputError, match="stray cell"):
        read_table(open_document(1_048_570, 51), "t")


def test_a_row_wider_than_any_spreadsheet_is_refused():
    with pytest.raises(InputError, match="line 2: A row may have at most"):
        read_table(b"id,1a\n" + b"a," * 20_000 + b"a", "t")
