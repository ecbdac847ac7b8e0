import csv
import io

import pytest
from openpyxl import load_workbook

from core.sheets.writing import csv_text, to_csv, to_xlsx

CONVERTED = [
    *("May 5", "5-Mar", "SEPT2", "1月2日", "一月二日", "令和6年1月2日", "R6.1.2", "5pm", "5:30 a", "下午3时"),
    *("$5", "5円", "(5)", "50%", "007", "1e5", "1/2", "１２", "TRUE", "false", "#N/A", "#DIV/0!", "#NAME?"),
    *("=1+1", " =A1", "\t=A1", "＝A1", "+81", "-x", "@SUM(A1)", "'=1+1"),
]
PLAIN = ["May", "Player 1", "Mayu 5", "O'Neil", "'Tis", "三郎", "山田1", "True love", "#1 fan", "a-b", ""]


@pytest.mark.parametrize("text", CONVERTED)
def test_what_a_spreadsheet_would_convert_gets_an_apostrophe(text):
    assert csv_text(text) == "'" + text


@pytest.mark.parametrize("text", PLAIN)
def test_plain_text_is_left_alone(text):
    assert csv_text(text) == text


def test_csv_guards_strings_and_not_numbers():
    content = to_csv([["名前", "Score"], ["-5", -5], ["a,b", None]])
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows == [["名前", "Score"], ["'-5", "-5"], ["a,b", ""]]


def test_xlsx_stores_every_string_as_text_and_numbers_as_numbers():
    sheet = load_workbook(io.BytesIO(to_xlsx([text, -5, None] for text in CONVERTED))).active
    assert [[(cell.value, cell.data_type) for cell in row] for row in sheet] == [
        [(text, "s"), (-5, "n")] for text in CONVERTED
    ]


def test_xlsx_escapes_what_xml_cannot_hold():
    sheet = load_workbook(io.BytesIO(to_xlsx([["a\x07b", "_x0041_"]]))).active
    assert [cell.value for cell in sheet[1]] == ["a_x0007_b", "_x005F_x0041_"]
