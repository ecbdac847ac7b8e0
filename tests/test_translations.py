from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

from core.contract.errors import InvalidInput
from core.i18n import LANGUAGES, catalogue, language
from core.puzzles.files import read_instance
from tests.server import ROOT

SOURCES = [
    ("core/**.py", "python"),
    ("pages/**.py", "python"),
    ("streamlit_app.py", "python"),
    ("pages/**.html", "jinja2"),
]
STRICT = {"pages/**.html": {"silent": "false"}}

pytestmark = pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])


def messages():
    found = extract_from_dir(ROOT, SOURCES, STRICT, keywords={"_": None, "N_": None})
    return {message for _file, _line, message, *_notes in found}


def placeholders(text):
    return {(name, form) for _literal, name, form, _conversion in Formatter().parse(text) if name}


def test_every_message_is_translated_and_none_is_left_over(code):
    wanted = messages()
    assert sorted(wanted - catalogue(code).keys()) == []
    assert sorted(catalogue(code).keys() - wanted) == []


def test_translations_keep_their_placeholders(code):
    assert [
        english
        for english, translated in catalogue(code).items()
        if placeholders(english) != placeholders(translated)
    ] == []


def test_errors_speak_the_language(code):
    token = language.set(code)
    with pytest.raises(InvalidInput) as fault:
        read_instance(b'{"game": "queens", "size": 0}')
    language.reset(token)
    assert str(fault.value).startswith("size: ") and not str(fault.value).isascii()
