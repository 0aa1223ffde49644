"""What the columns of a roster or a gradebook download mean."""

import re
import unicodedata
from collections.abc import Sequence

# In order of preference as a student's ID. Every platform exports the university's number.
IDENTIFIERS = ("id", "number", "login", "email", "canvas", "moodle")

# Headings in lower case, without spaces or punctuation.
_HEADINGS = {
    "id": "id studentid",
    "number": "sid sisuserid sisid idnumber orgdefinedid studentnumber studentno studentidnumber "
    "number universityid campusid matriculationnumber matrikelnummer idnummer rollnumber rollno "
    "numérodidentification númerodeid",
    "login": "login loginid sisloginid username userid user netid github githubusername "
    "githublogin anmeldename",
    "email": "email emailaddress mail studentemail emailadresse adressedecourriel "
    "direccióndecorreo",
    "canvas": "canvasid canvasuserid",
    "moodle": "identifier",
    "name": "name fullname student studentname displayname vollständigername nomcomplet "
    "nombrecompleto",
    "first": "firstname first givenname givennames forename vorname prénom nombre",
    "last": "lastname last surname familyname nachname nom apellidos",
    "role": "role roles",
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_PARTICIPANT = re.compile(r"\D+ (\d+)")
# Data tools write 4101.0 when a column of numbers has a gap.
_AS_FLOAT = re.compile(r"^(\d+)[.,]0+$")
_MAX_TITLE_ROWS = 30


def find_header(rows: Sequence[Sequence[str]]) -> tuple[int, dict[str, int]] | None:
    """The position of the header among `rows`, and the column of each thing that it names."""
    best: tuple[int, dict[str, int]] | None = None
    for position, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
        columns = _columns(cells)
        if columns.keys() - {"role"} and (best is None or len(columns) > len(best[1])):
            best = position, columns
    return best


def _columns(cells: Sequence[str]) -> dict[str, int]:
    words = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", c).casefold()) for c in cells]
    meanings = dict(_MEANINGS)
    is_canvas = "sisloginid" in words or "sisuserid" in words
    if is_canvas or words[:3] == ["student", "id", "section"]:
        meanings["id"] = "canvas"
    if "id" in words or "username" in words:
        meanings["studentid"] = "number"
    columns: dict[str, int] = {}
    for index, word in enumerate(words):
        if word in meanings:
            columns.setdefault(meanings[word], index)
    if not columns.keys() & set(IDENTIFIERS) and "student" in words:
        columns["id"] = words.index("student")
        del columns["name"]
        for index, word in enumerate(words):
            if word != "student" and meanings.get(word) == "name":
                columns.setdefault("name", index)
    return columns


def read_fields(cells: Sequence[str], columns: dict[str, int]) -> dict[str, str]:
    """A row's filled cells by meaning, without the platforms' decorations."""
    fields = {}
    for meaning, index in columns.items():
        text = cells[index] if index < len(cells) else ""
        text = " ".join(unicodedata.normalize("NFC", text).split())
        if meaning == "moodle" and (participant := _PARTICIPANT.fullmatch(text)):
            text = participant[1]
        elif meaning in IDENTIFIERS:
            # Brightspace writes #007, and spreadsheets '007, to keep the zeros.
            text = _AS_FLOAT.sub(r"\1", text.lstrip("#'"))
        if text and text != "-":
            fields[meaning] = text
    return fields
