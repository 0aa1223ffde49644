"""What the columns of a roster or a gradebook download mean."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from grader.roster.worksheet import PARTICIPANT, find_worksheet

# In order of preference as a student's ID. Every platform exports the university's number.
IDENTIFIERS = ("id", "number", "login", "email", "canvas", "moodle")

# Headings in lower case, without spaces or punctuation.
_HEADINGS = {
    "id": "id studentid",
    "number": "sid sisuserid sisid idnumber orgdefinedid studentnumber studentno studentidnumber "
    "number universityid campusid matriculationnumber matrikelnummer idnummer rollnumber rollno "
    "numérodidentification númerodeid matrikelnr matricule matricola studentnummer "
    "numéroétudiant numérodétudiant númerodeidentificação codiceidentificativo",
    "login": "login loginid sisloginid username userid user netid github githubusername "
    "githublogin anmeldename benutzername nomdutilisateur nombredeusuario gebruikersnaam",
    "email": "email emailaddress mail studentemail emailadresse adressedecourriel "
    "direccióndecorreo",
    "canvas": "canvasid canvasuserid",
    "moodle": "identifier",
    "name": "name fullname student studentname displayname vollständigername nomcomplet "
    "nombrecompleto nomecompleto volledigenaam",
    "first": "firstname first givenname givennames forename vorname prénom nombre "
    "nome voornaam имя",
    "last": "lastname last surname familyname nachname nom apellidos nomdefamille "
    "cognome sobrenome achternaam фамилия",
    "role": "role roles rolle rollen rôle rôles rol",
    "section": "section sections sectionmembership group groups gruppe gruppen groupe groupes "
    "grupo grupos",
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_EMAIL = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")
# Blackboard ends the heading of each grade with its number, and starts with the same columns.
_BLACKBOARD_GRADE = re.compile(r"\] ?\|\d+$")
_BLACKBOARD = {"last": 0, "first": 1, "login": 2, "number": 3}
# Data tools write 4101.0 when a column of numbers has a gap.
_AS_FLOAT = re.compile(r"^(\d+)[.,]0+$")
_MAX_TITLE_ROWS = 30
_OWN = {"id", "number", "login", "email"}


def find_header(rows: Sequence[Sequence[str]]) -> tuple[int, dict[str, int]] | None:
    """The position of the header among `rows`, and the column of each thing that it names.

    Headings in a language that is not known here are told by the platform's layout and the rows.
    """
    best: tuple[int, dict[str, int]] | None = None
    for position, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
        columns = named_columns(cells)
        if columns.keys() - {"role", "section"} and (best is None or len(columns) > len(best[1])):
            best = position, columns
    widths = [len(list(filter(None, cells))) for cells in rows[:_MAX_TITLE_ROWS]]
    position, columns = best or (widths.index(max(widths)) if rows else 0, {})
    header, body = rows[position] if rows else [], rows[position + 1 :]
    if any(map(_EMAIL.fullmatch, header)):
        return best
    if (worksheet := find_worksheet(header, body)) and PARTICIPANT.fullmatch(header[0]) is None:
        if "moodle" not in columns:
            columns = {kind: index for kind, index in columns.items() if index} | {"moodle": 0}
        # Under blind marking the status follows at once, and is the same for many.
        names = {tuple(cells[1:2]) for cells in body}
        if len(names) > len(body) / 2 and (worksheet.grade or 3) > 2 and 1 not in columns.values():
            columns.setdefault("name", 1)
    elif "login" not in columns and any(map(_BLACKBOARD_GRADE.search, header[4:])):
        columns = _BLACKBOARD | columns
    free = [index for index in range(len(header)) if index not in columns.values()]
    # Beside a known identifier, an unknown column of addresses may be a tutor's.
    if (email := email_column(body, free)) is not None and not columns.keys() & _OWN:
        columns["email"] = email
    return (position, columns) if columns else None


def email_column(body: Sequence[Sequence[str]], among: Iterable[int]) -> int | None:
    """The first column that holds e-mail addresses and nothing else."""
    for index in among:
        cells = [cells[index] for cells in body[:200] if index < len(cells) and cells[index]]
        if cells and all(map(_EMAIL.fullmatch, cells)):
            return index
    return None


def heading_word(cell: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())


def named_columns(cells: Sequence[str]) -> dict[str, int]:
    words = [heading_word(cell) for cell in cells]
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
        if meaning == "moodle" and (participant := PARTICIPANT.fullmatch(text)):
            text = participant[2]
        elif meaning in IDENTIFIERS:
            # Brightspace writes #007, and spreadsheets '007, to keep the zeros.
            text = _AS_FLOAT.sub(r"\1", text.lstrip("#'"))
        if text and text != "-":
            fields[meaning] = text
    return fields
