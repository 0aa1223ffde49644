"""A quiz's or a course's file. Every refusal names the line and the remedy."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from grader.errors import ExerciseError, InputError, suggest
from grader.files.text import decode, read_bytes
from grader.issuing.toml_lines import Place, line_of

MAX_BYTES = 2_000_000

T = TypeVar("T", bound=Struct)

_ID = re.compile(r"\w(?:[\w .()+-]{0,78}[\w)])?")
_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
}


class TomlFile:
    def __init__(self, path: Path) -> None:
        self.path, self.data = path, read_bytes(path, MAX_BYTES)
        text = decode(self.data)
        if text is None:
            raise InputError("This is not a text file. Save it as plain text.", path)
        self.text = re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff"))
        self.values = self._parse()

    def error(self, message: str, place: Place) -> InputError:
        return InputError(message, self.path, line_of(self.text, place))

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except ExerciseError:
            raise
        except InputError as error:
            raise self.error(str(error), place) from None

    def checked_id(self, text: str) -> str:
        """By default, the file's name."""
        name = text.strip() or self.path.stem
        if not _ID.fullmatch(name):
            remedy = 'Use up to 80 letters, digits and hyphens, as in id = "hw3".'
            raise self.error(f"{name[:80]!r} cannot be an ID. {remedy}", ["id"])
        return name

    def check_arrays(self, *names: str) -> None:
        for name in names:
            if isinstance(self.values.get(name), dict):
                raise self.error(f"Write [[{name}]], with double brackets.", [name])

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            found = re.search(r"at line (\d+)", str(error))
            lines = self.text.rstrip().split("\n")
            number = min(int(found[1]), len(lines)) if found else len(lines)
            reason, line = str(error).partition(" (at ")[0], lines[number - 1].strip()
            message = f"{reason} in: {line[:80]}\n{_syntax_remedy(reason, line)}"
            raise InputError(message, self.path, number) from None

    def convert(self, values: dict[str, Any], model: type[T], within: Place = ()) -> T:
        """`within` is where `values` stand in the file."""
        try:
            return msgspec.convert(values, model)
        except msgspec.ValidationError as error:
            problem, _, path = str(error).partition(" - at `$")
        place: list[str | int] = [int(x) if x.isdigit() else x for x in re.findall(r"\w+", path)]
        kind, place = _type_at(model, place), [*within, *place]
        if isinstance(kind, inspect.StructType) and "unknown field" in problem:
            name, known = problem.split("`", 1)[1][:-1], [field.name for field in kind.fields]
            remedy = suggest(name, known)
            if name in model.__struct_fields__:
                remedy = "move it to the top of the file, above the first line in [brackets]."
            raise self.error(f"There is no setting {name} here; {remedy}", [*place, name])
        name = next(str(step) for step in reversed(place) if isinstance(step, str))
        if isinstance(kind, inspect.LiteralType):
            value = problem.rpartition("value ")[2].strip("'") if "value" in problem else "that"
            remedy = suggest(value, map(str, kind.values))
            raise self.error(f"{name} cannot be {value}; {remedy}", place)
        problem = problem.replace(" | null", "").replace("Expected", "must be")
        for word, plain in _PLAIN_WORDS.items():
            problem = problem.replace(word, plain)
        raise self.error(f"{name} {problem.replace(', got', ', not').replace('`', '')}.", place)


def _syntax_remedy(reason: str, line: str) -> str:
    if line.startswith("```"):
        return "Delete the lines of backticks: they were copied from a page."
    if re.search("[“”‘’]", line):
        return 'Use straight quotes ("), not curly ones.'
    if odd := re.search(r"[^\S \t]|[\u200b-\u200f\u2060\ufeff−–]", line):
        return f"Retype the line: it holds the character U+{ord(odd[0]):04X}."
    if re.match(r"(due|opens)\b", line):
        return "Write it as due = 2027-02-01T23:59:00, with the seconds."
    if "overwrite" in reason or "twice" in reason:
        return "This is set twice. Start each question with a line [[question]]."
    if "\\" in line:
        return "Put text that holds a backslash in 'single quotes'."
    return 'Write name = value, as in points = 1.5, title = "Homework 3" or kernel_flip = false.'


def _type_at(model: type[Struct], place: Place) -> inspect.Type | None:
    kind: inspect.Type | None = inspect.type_info(model)
    for step in place:
        if isinstance(kind, inspect.StructType):
            kind = next((field.type for field in kind.fields if field.name == step), None)
        else:
            kind = getattr(kind, "item_type", None)
        if isinstance(kind, inspect.UnionType):
            kind = kind.types[0]
    return kind
