"""Reads a quiz file. Every refusal names the line and the remedy."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import inspect, structs

from grader.answers.answer_file import part_label, question_of, read_label
from grader.answers.unreadable import Unreadable
from grader.errors import ExerciseError, InputError, suggest
from grader.exercise.bank import exercise_ids, load_exercise
from grader.exercise.conventions import resolve_conventions
from grader.exercise.model import Variant
from grader.exercise.variants import make_variant
from grader.files.text import decode, read_bytes
from grader.issuing.toml_lines import Place, line_of
from grader.model.quiz import Question, Quiz, offset_name

MAX_QUIZ_BYTES = 2_000_000
MAX_QUESTIONS = 200
_DROP_TRIALS = 20

_ID = re.compile(r"\w(?:[\w .()+-]{0,78}[\w)])?")
_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
}


class QuizFile:
    """`quiz` is what the file says, checked without running an exercise."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path, MAX_QUIZ_BYTES)
        self.notices: list[str] = []
        text = decode(self.data)
        if text is None:
            raise InputError("This is not a text file. Save the quiz as plain text.", path)
        self.text = re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff"))
        self.quiz = self._convert(self._parse())
        self._check_heading()
        self._check_due()
        if not 0 < sum(entry.pick * entry.repeat for entry in self.quiz.question) <= MAX_QUESTIONS:
            remedy = 'Each is a line [[question]], then a line such as exercise = "conv.1d".'
            raise self.error(f"A quiz needs 1 to {MAX_QUESTIONS} questions. {remedy}", ["question"])
        for index, entry in enumerate(self.quiz.question):
            self._check_question(index, entry)
        self._check_dropped()

    def settle_zone(self, stored: str) -> list[str]:
        """Gives a quiz that names no time zone the `stored` one, or this computer's."""
        quiz = self.quiz
        if quiz.timezone:
            return []
        if quiz.due and quiz.due.tzinfo:
            quiz.timezone = offset_name(quiz.due)
            return []
        quiz.timezone = stored or _local_zone()
        notice = quiz.due and f"The quiz sets no timezone, so it is due at {quiz.when(quiz.due)}."
        return [notice] if notice and not stored else []

    def try_questions(self) -> None:
        """Draws each, so that nothing is written for a question that cannot be issued."""
        for index, entry in enumerate(self.quiz.question):
            for name in entry.names:
                self._trial(index, name, "trial")
        for label in filter(read_label, self.quiz.policy.drop):
            self._check_one_step(label)

    def _trial(self, index: int, name: str, seed: str) -> Variant:
        entry, place = self.quiz.question[index], ("question", index)
        with self._at(*place, "pool" if entry.pool else "exercise"):
            if name not in exercise_ids() and (self.path.parent / f"{name}.py").is_file():
                raise InputError(f"There is no exercise {name}; did you mean {name}.py?")
            exercise = load_exercise(name, self.path.parent)
        with self._at(*place, "givens" if entry.givens else "decimals"):
            variant = make_variant(exercise, seed, self.quiz.request(entry))
            _check_answerable(variant)
        return variant

    def _check_one_step(self, label: str) -> None:
        """A dropped part must be the same step for everyone."""
        number = question_of(label)
        entry = self.quiz.slots[number - 1]
        index = next(i for i, other in enumerate(self.quiz.question) if other is entry)
        steps = {
            part.step
            for seed in range(_DROP_TRIALS)
            for position, part in enumerate(self._trial(index, entry.names[0], str(seed)).parts)
            if part_label(number - 1, position) == label
        }
        if len(entry.names) > 1 or len(steps) > 1:
            reason = f"{label} is a different step for different students."
            remedy = f'Drop the whole question, "{number}", or override those who had the step.'
            raise self.error(f"{reason} {remedy}", ["policy", "drop"])

    def error(self, message: str, place: Place) -> InputError:
        return InputError(message, self.path, line_of(self.text, place))

    @contextmanager
    def _at(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except ExerciseError:
            raise
        except InputError as error:
            raise self.error(str(error), place) from None

    def _parse(self) -> dict[str, Any]:
        try:
            values = tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            found = re.search(r"at line (\d+)", str(error))
            lines = self.text.rstrip().split("\n")
            number = min(int(found[1]), len(lines)) if found else len(lines)
            reason, line = str(error).partition(" (at ")[0], lines[number - 1].strip()
            message = f"{reason} in: {line[:80]}\n{_syntax_remedy(reason, line)}"
            raise InputError(message, self.path, number) from None
        if isinstance(due := values.get("due"), str):
            try:
                values["due"] = read_due(due)
            except InputError as error:
                raise self.error(str(error), ["due"]) from None
        elif type(due) is date:
            values["due"] = read_due(due.isoformat())
        if isinstance(values.get("question"), dict):
            raise self.error("Write [[question]], with double brackets.", ["question"])
        return values

    def _convert(self, values: dict[str, Any]) -> Quiz:
        try:
            return msgspec.convert(values, Quiz)
        except msgspec.ValidationError as error:
            problem, _, path = str(error).partition(" - at `$")
        place: list[str | int] = [int(x) if x.isdigit() else x for x in re.findall(r"\w+", path)]
        kind = _type_at(place)
        if isinstance(kind, inspect.StructType) and "unknown field" in problem:
            name, known = problem.split("`", 1)[1][:-1], [field.name for field in kind.fields]
            remedy = suggest(name, known)
            if name in Quiz.__struct_fields__:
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

    def _check_heading(self) -> None:
        quiz = self.quiz
        quiz.id = quiz.id.strip() or self.path.stem
        quiz.title = quiz.title or quiz.id
        if not _ID.fullmatch(quiz.id):
            remedy = 'Use up to 80 letters, digits and hyphens, as in id = "hw3".'
            raise self.error(f"{quiz.id[:80]!r} cannot be the quiz's ID. {remedy}", ["id"])
        with self._at("preset"):
            resolve_conventions(quiz.preset)
        self._check_conventions(quiz.conventions)
        frames = Path(quiz.frames)
        if quiz.frames and (frames.is_absolute() or not (self.path.parent / frames).is_dir()):
            message = f"There is no folder {frames}. Name it by its path from the quiz file."
            raise self.error(message, ["frames"])

    def _check_conventions(self, conventions: dict[str, Any], *place: str | int) -> None:
        for name, value in conventions.items():
            with self._at(*place, "conventions", name):
                if name in Quiz.__struct_fields__:
                    raise InputError(f"Move {name} above the first line in [brackets].")
                resolve_conventions(changes={name: value})

    def _check_due(self) -> None:
        quiz = self.quiz
        if quiz.timezone:
            try:
                ZoneInfo(quiz.timezone)
            except (KeyError, ValueError, OSError):
                remedy = suggest(quiz.timezone, sorted(available_timezones()))
                if remedy.startswith("choose"):
                    remedy = 'name a city\'s, such as "America/Chicago".'
                message = f"There is no time zone {quiz.timezone}; {remedy}"
                raise self.error(message, ["timezone"]) from None
        if quiz.due is None:
            if quiz.policy.late_penalty:
                message = "A late penalty needs a deadline. Set due at the top of the file."
                raise self.error(message, ["policy", "late_penalty"])
        elif quiz.policy.late_days and quiz.policy.late_penalty is None:
            self.notices.append(
                "The quiz has late_days but no late_penalty, so late work will be held for you to "
                "decide. If it costs nothing, set late_penalty = 0."
            )

    def _check_question(self, index: int, entry: Question) -> None:
        place = ("question", index)
        if bool(entry.exercise) == bool(entry.pool):
            example = 'exercise = "conv.1d" or pool = ["conv.1d", "pool.1d"]'
            raise self.error(f"A question needs either {example}, and not both.", place)
        if len(set(entry.pool)) < len(entry.pool):
            raise self.error("The pool names an exercise twice. Use repeat.", [*place, "pool"])
        if entry.pick > len(entry.names):
            message = f"Cannot pick {entry.pick} of {len(entry.names)}. Add to pool, or use repeat."
            raise self.error(message, [*place, "pick"])
        self._check_conventions(entry.conventions, *place)
        for name in entry.names:
            with self._at(*place, "pool" if entry.pool else "exercise"):
                if Path(name).is_absolute():
                    raise InputError(f"Name {name} by its path from the quiz file.")

    def _check_dropped(self) -> None:
        labels = []
        for text in self.quiz.policy.drop:
            label = read_label(text) or text.strip()
            number = re.fullmatch(r"([1-9]\d{0,2})[a-z]{0,2}", label)
            if not number or int(number[1]) > len(self.quiz.slots):
                remedy = (
                    f'Name a part or question, such as "1a" or "1", up to {len(self.quiz.slots)}.'
                )
                raise self.error(f"There is no {text} to drop. {remedy}", ["policy", "drop"])
            labels.append(label)
        self.quiz.policy = structs.replace(self.quiz.policy, drop=tuple(labels))


def read_due(text: str) -> datetime:
    """A deadline. A date alone means the end of that day."""
    text = text.strip()
    try:
        if len(text) <= len("2027-02-01"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        return datetime.fromisoformat(text)
    except ValueError:
        message = f"Cannot read the date {text[:40]!r}. Write it as 2027-02-01T23:59:00."
        raise InputError(message) from None


def _local_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return ZoneInfo(get_localzone_name()).key
    except (KeyError, TypeError, ValueError):  # the computer's zone has no name
        return offset_name(datetime.now().astimezone())


def _check_answerable(variant: Variant) -> None:
    """Refuses a question whose own key would be unreadable, since nobody could earn its marks."""
    for part in variant.parts:
        try:
            part.kind.read(part.answer)
        except Unreadable as error:
            raise InputError(
                f"Nobody could answer {part.step} of {variant.exercise}, since its own key cannot "
                f"be read. {error} Use smaller givens, or plainer names."
            ) from None


def _syntax_remedy(reason: str, line: str) -> str:
    if line.startswith("```"):
        return "Delete the lines of backticks: they were copied from a page."
    if re.search("[“”‘’]", line):
        return 'Use straight quotes ("), not curly ones.'
    if odd := re.search(r"[^\S \t]|[\u200b-\u200f\u2060\ufeff−–]", line):
        return f"Retype the line: it holds the character U+{ord(odd[0]):04X}."
    if re.match(r"due\b", line):
        return "Write it as due = 2027-02-01T23:59:00, with the seconds."
    if "overwrite" in reason or "twice" in reason:
        return "This is set twice. Start each question with a line [[question]]."
    if "\\" in line:
        return "Put text that holds a backslash in 'single quotes'."
    return 'Write name = value, as in points = 1.5, title = "Homework 3" or kernel_flip = false.'


def _type_at(place: Place) -> inspect.Type | None:
    kind: inspect.Type | None = inspect.type_info(Quiz)
    for step in place:
        if isinstance(kind, inspect.StructType):
            kind = next((field.type for field in kind.fields if field.name == step), None)
        else:
            kind = getattr(kind, "item_type", None)
        if isinstance(kind, inspect.UnionType):
            kind = kind.types[0]
    return kind
