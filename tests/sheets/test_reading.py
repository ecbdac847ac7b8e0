import io
import time
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from core.contract.errors import InvalidInput
from core.games.management.form import CARDS, MARKETS
from core.sheets.columns import Column, whole_number
from core.sheets.reading import MAX_BYTES, clean, read_file, read_text
from core.sheets.writing import to_csv, to_xlsx

HEADING = ["Region", "Product", "Price", "Volume"]
ROWS = [["Home", "C", "1200", "8"], ["Far away", "C", "30", ""]]


def markets(content):
    reader = read_text if isinstance(content, str) else read_file
    return reader(content, MARKETS.columns, MARKETS.max_rows)


def cells(sheet):
    return [row.cells for row in sheet.rows]


def saved(workbook):
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def workbook_of(*rows):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


@pytest.mark.parametrize(
    "text",
    [
        "Region,Product,Price,Volume\nHome,C,1200,8\nFar away,C,30,",
        "Region, Product, Volume, Price\r\nHome, C, 8, 1200\r\nFar away, C, , 30\r\n",
        "VOLUME\tprice (¥)\tregion\tProduct\n8\t¥1,200\tHome\tC\n\t¥30\tFar away\tC\n",
        "需要,価格,地域,商品\n８,1200円,Home,C\n,30,Far away,C",
        "价格,需求量,地区,商品\n1200,8,Home,C\n30,,Far away,C",
        "Markets, spring 2027\n\n;Region;Product;Price;Volume\n;Home;C;1 200,00 €;8\n;;;;\n;Far away;C;30;",
        'Home,C,"$1,200.00",8\n\nFar away,C,30',
        "Home;C;1,200;8\nFar away;C;30;",
        "\tHome\tC\t1200\t8\r\tFar away\tC\t30\t\r",
    ],
)
def test_an_untidy_table_reads_like_a_clean_one(text):
    assert cells(markets(text)) == cells(markets(text.encode())) == ROWS


@pytest.mark.parametrize(
    ("encoding", "region", "is_guess"),
    [
        ("utf-8", "Zürich €", False),
        ("utf-8-sig", "東京", False),
        ("utf-16", "東京", False),
        ("cp932", "東京の市場", True),
        ("gbk", "北京市场", True),
        ("cp1252", "São Paulo", True),
    ],
)
def test_the_encodings_that_excel_saves_are_read_and_a_guess_is_told(encoding, region, is_guess):
    sheet = markets(f"{region},C,30,8\r\n".encode(encoding))
    assert cells(sheet) == [[region, "C", "30", "8"]]
    assert bool(sheet.notes) == is_guess


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "1,200": 1200,
        "1,000": 1000,
        "40 000": 40000,
        "40\u202f000": 40000,
        "1'200": 1200,
        "1.234.567": 1234567,
        "1.200,00": 1200,
        "¥1200": 1200,
        "￥１，２００": 1200,
        "-$5": -5,
        "$-5": -5,
        "($5)": -5,
        "−5": -5,
        "▲5": -5,
        "12.0": 12,
        "1.2E+03": 1200,
    }.items(),
)
def test_numbers_as_people_write_them(text, number):
    assert whole_number(text) == number


@pytest.mark.parametrize(
    "text", ["1.200", "1.000", "23,4", "12.7", "1,0000", "1 2", "1,200,00", "5%", "(5", "1.25e1", "9" * 5000]
)
def test_a_number_is_never_rounded_or_guessed(text):
    with pytest.raises(InvalidInput):
        whole_number(text)


def test_a_first_row_of_words_is_not_taken_for_a_heading():
    assert cells(markets("North,C,TBD,none\nHome,C,3,4"))[0] == ["North", "C", "TBD", "none"]


def test_what_is_left_out_is_told_by_its_row_or_column():
    sheet = markets("Spring\n\nRegion\tProduct\tPrice\tVolum\nHome\tC\t3\t4")
    assert sheet.rows == [(4, ["Home", "C", "3"])]
    assert sheet.notes == (
        "Row 1 ('Spring') is above the heading, and was left out.",
        "Column D ('Volum') is not one of this table's, and was left out.",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Region,Product,Prize\nHome,C,3", "row 1 has no column Price"),
        ("\nRegion,Product,Price,価格\nHome,C,3,4", "Row 2: columns C and D both mean Price"),
        ("Region,Product,Price,Volume\nHome,C,1,200,8", "Row 2 has more cells than the heading"),
        ("Home,C,3,4\nHome,C,3,4,5", "Row 2, column E: there is no column for '5'"),
        ('Home,C,3,4\n"Far,C,3,4\nNear,C,3,4', "Row 2 has a quotation mark"),
        ("Region,Product,Price\n", "No rows"),
        (b"", "No rows"),
        (b"PK\x03\x04 cut short", "cannot be read"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "cannot be read"),
    ],
)
def test_a_table_that_cannot_be_matched_is_refused_with_the_place(content, message):
    with pytest.raises(InvalidInput, match=message):
        markets(content)


def test_a_paste_keeps_its_commas_and_quotation_marks():
    assert cells(read_text("1,200\n1,300\n", MARKETS.columns, 9, start=2)) == [["1200"], ["1300"]]
    assert cells(markets('A\tC\t3\n"Big" Bay, north\tC\t3'))[1] == ['"Big" Bay, north', "C", "3"]
    names = [Column("name", "Name", is_number=False, required=True)]
    assert cells(read_text("Lee, Ann\nSato, Ken", names, 9)) == [["Lee, Ann"], ["Sato, Ken"]]


def test_a_kind_is_read_in_any_case_and_language():
    sheet = read_text("1,Fee\n2,ライバル\n3,损耗\n4,SPOIL\n5,gift", CARDS.columns, 9)
    assert [row[1] for row in cells(sheet)] == ["fee", "rival", "spoil", "spoil", "gift"]


def test_a_workbook_cell_that_is_no_whole_number_does_not_become_one():
    odd = [12.7, "#DIV/0!", "=A1*2", True, date(2027, 1, 2), 1, 1.1 * 100]
    workbook = workbook_of(HEADING, *(["Home", "C", 3, value] for value in odd))
    workbook.active["D7"].number_format = "0%"
    volumes = [row[3] for row in cells(markets(saved(workbook)))]
    assert volumes == ["12.7", "#DIV/0!", "=A1*2", "TRUE", "2027-01-02", "100%", "110"]


def test_a_merged_cell_stands_for_each_of_its_rows():
    workbook = workbook_of(HEADING, ["Home", "A", 3, 8], [None, "B", 4])
    workbook.active.merge_cells("A2:A3")
    workbook.active.merge_cells("D2:D3")
    assert cells(markets(saved(workbook))) == [["Home", "A", "3", "8"], ["Home", "B", "4", "8"]]


def test_of_several_sheets_the_one_that_fits_is_read_and_named():
    workbook = workbook_of(["Product", "Cost"], ["C", 10])
    second = workbook.create_sheet("Sales")
    for row in (HEADING, *ROWS):
        second.append(row)
    sheet = markets(saved(workbook))
    assert cells(sheet) == ROWS
    assert sheet.notes == ("Of the 2 sheets, only 'Sales' was read.",)


NAMES = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")), min_size=1).map(clean).filter(bool)


@given(
    NAMES | st.sampled_from(["=1+1", "'=1", "'Tis", "May 5", "007", "a;b;c;d", '"q"', "Region", "_x0041_"])
)
def test_what_is_written_is_read_back(name):
    for write in (to_csv, to_xlsx):
        assert cells(markets(write([HEADING, [name, name, -5, None]]))) == [[name, name, "-5", ""]]


@pytest.mark.parametrize(
    "content",
    [
        b"x" * (MAX_BYTES + 1),
        b"Home,C,3,4\n" * 150_000,
        b"a," * 900_000,
        b"a" * 1_900_000,
        b"\n" * 1_900_000,
        to_xlsx([["Home", "C", 3]] * 51),
    ],
    ids=["bytes", "rows", "columns", "cell", "empty rows", "workbook rows"],
)
def test_input_past_the_limits_is_refused_quickly(content):
    start = time.process_time()
    with pytest.raises(InvalidInput):
        markets(content)
    assert time.process_time() - start < 3
