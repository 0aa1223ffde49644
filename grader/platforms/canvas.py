"""A Canvas quiz: a question group for each part, holding that part of every variant.

Groups draw independently, so each item repeats all that its part needs.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from grader.answers.kinds import Choice, Numeric
from grader.answers.numbers import format_number, terminates
from grader.errors import InputError
from grader.exercise.tolerance import EXACT
from grader.model.parts import Labelled
from grader.platforms import fields, qti
from grader.platforms.fields import Asked, Item, Notes, Number, Pick
from grader.platforms.rich_text import PlatformHtml, digest
from grader.render.raster import png
from grader.store.record import Record

# Canvas's quiz pages round what is typed to this many decimals.
_DECIMALS = 4
# Canvas replaces a text of over 16,384 characters, and cannot save feedback of over 5,120. It
# lengthens the addresses of pictures before it counts.
_MAX_TEXT, _MAX_FEEDBACK = 15_500, 4_600
_IMAGES = "%24IMS-CC-FILEBASE%24/images"
_GENERAL = (
    "Canvas draws a variant for each part separately, and gives no carried marks and no feedback "
    "on named mistakes. Results are hidden until you show them, as they hold the solutions."
)


@dataclass
class _Form:
    """How a part is asked. `note` says how that differs from the sheet."""

    html: str = ""
    response: qti.Response | None = None
    note: str = ""


def write_canvas(record: Record, out: BinaryIO, limit: int | None = None) -> list[str]:
    """Returns what the instructor should know: each part left out or asked differently."""
    quiz, notes = record.quiz, Notes()
    ident = "quiz_" + digest(quiz.id)
    with ZipFile(out, "w", ZIP_DEFLATED) as archive, TemporaryFile() as groups:
        package = _Package(record, archive, ident, notes)
        total = sum(package.add_bank(bank, groups) for bank in fields.question_banks(record, limit))
        if not groups.tell():
            raise InputError("\n".join(["Canvas can mark no part of this quiz.", *notes.lines()]))
        groups.seek(0)
        with archive.open(f"{ident}/{ident}.xml", "w") as file:
            file.write(qti.assessment_start(ident, quiz.title).encode())
            shutil.copyfileobj(groups, file)
            file.write(qti.ASSESSMENT_END.encode())
        description = f"<p>{escape(quiz.instructions)}</p>"
        settings = qti.settings(ident, quiz.title, description, total, quiz.policy)
        archive.writestr(f"{ident}/assessment_meta.xml", settings)
        archive.writestr("imsmanifest.xml", qti.manifest(ident, sorted(package.images)))
    return [*notes.lines(), f"The quiz is worth {round(total, 2):g} points in Canvas.", _GENERAL]


class _Package:
    """Writes each variant as it comes, so that only one is in memory."""

    def __init__(self, record: Record, archive: ZipFile, ident: str, notes: Notes) -> None:
        self.record, self.archive, self.ident, self.notes = record, archive, ident, notes
        self.images: set[str] = set()
        # MathML needs nothing of the site. TeX is much shorter, but needs its MathJax.
        self.writers = [PlatformHtml(_IMAGES, ".png", tex=tex) for tex in (False, True)]

    def add_bank(self, bank: list[list[Labelled]], out: IO[bytes]) -> float:
        """Writes a group for each part, and returns their points."""
        points: dict[str, float] = defaultdict(float)
        for part in (part for parts in bank for part in parts):
            points[part.label] += part.points / len(bank)
        points = {label: round(worth, 4) for label, worth in points.items()}
        with ExitStack() as stack:
            files = {label: stack.enter_context(TemporaryFile()) for label in points}
            for turn, parts in enumerate(bank):
                item = fields.make_item(self.record, parts)
                for asked in item.parts:
                    files[asked.label].write(self._item(item, asked, turn, points).encode())
                self._add_images()
            filled = [label for label, file in files.items() if file.tell()]
            for label in filled:
                start = qti.group_start(f"{self.ident}_{label}", f"Question {label}", points[label])
                out.write(start.encode())
                files[label].seek(0)
                shutil.copyfileobj(files[label], out)
                out.write(qti.GROUP_END.encode())
        return sum(points[label] for label in filled)

    def _item(self, item: Item, asked: Asked, turn: int, points: dict[str, float]) -> str:
        form, letter = _form(asked, turn), asked.text.letter
        if form.note:
            self.notes.add(item, asked, form.note)
        if form.response is None:
            return ""
        steps = item.parts[: item.parts.index(asked) + 1]
        blocks = [item.text.stem, *map(fields.prompt, steps)]
        if len(steps) > 1:
            blocks.append(f"**Answer only ({letter}), with the values in this question.**")
        text, is_tex = self._fitting(item, [blocks], _MAX_TEXT - len(form.html))
        if not text:
            self.notes.add(item, asked, "left out, as its text is longer than Canvas takes")
            return ""
        if is_tex:
            self.notes.add(item, asked, "its maths is TeX, as MathML would be too long for Canvas")
        solutions = [fields.solution(step) for step in steps]
        shorter = [solutions, solutions[-1:], [fields.answer(asked)]]
        worked, _ = self._fitting(item, shorter, _MAX_FEEDBACK)
        ident, title = f"{self.ident}_{asked.label}_{turn + 1}", f"{asked.label} {item.text.title}"
        return qti.item(ident, title, points[asked.label], text + form.html, form.response, worked)

    def _fitting(self, item: Item, texts: Iterable[list[str]], limit: int) -> tuple[str, bool]:
        """The first of `texts` whose HTML is within `limit`, and whether that took TeX."""
        for blocks in texts:
            for writer in self.writers:
                html = "".join(writer.prose(block, item.text.figures) for block in blocks)
                if len(html) <= limit:
                    return html, writer.tex
        return "", False

    def _add_images(self) -> None:
        for writer in self.writers:
            for name, figure in writer.images.items():
                if (path := f"images/{name}") not in self.images:
                    self.images.add(path)
                    self.archive.writestr(path, png(figure), ZIP_STORED)
            writer.images.clear()


def _form(asked: Asked, turn: int) -> _Form:
    if asked.obstacle:
        return _Form(note=f"left out, as {asked.obstacle}")
    numbers = [field for field in asked.fields if isinstance(field, Number)]
    if not numbers:
        return _picked(asked, [field for field in asked.fields if isinstance(field, Pick)])
    exact = all(n.tolerance <= EXACT and terminates(n.value, 9) for n in numbers)
    usable = [index for index, number in enumerate(numbers) if _fits_a_number_box(asked, number)]
    if exact and not (len(numbers) == 1 and usable):
        return _typed(asked, numbers)
    if not usable:
        reason = f"Canvas keeps only {_DECIMALS} decimals and reads any text as 0"
        return _Form(note=f"left out, as {reason}")
    index = usable[turn % len(usable)]
    number, part = numbers[index], asked.text.part
    if number.tolerance <= EXACT:
        response = qti.number(Decimal(format_number(number.value, _DECIMALS)), Decimal(0))
    else:
        margin = Decimal(f"{number.tolerance * 1.000001:.12f}")
        response = qti.number(Decimal(f"{number.value:.12f}"), margin)
    if len(numbers) == 1:
        return _Form(fields.precision(part), response)
    which = f"<p><strong>Give only {escape(part.kind.entry_name(index))}.</strong></p>"
    note = "only one entry is asked, as Canvas takes one rounded number to a question"
    return _Form(which + fields.precision(part), response, note)


def _fits_a_number_box(asked: Asked, number: Number) -> bool:
    kind = asked.text.part.kind
    assert isinstance(kind, Numeric)
    if abs(number.value) <= number.tolerance + EXACT:
        return False
    if number.tolerance <= EXACT:
        return terminates(number.value, _DECIMALS)
    return (kind.decimals or 0) <= _DECIMALS and number.tolerance >= 0.5 * 10.0**-_DECIMALS


def _typed(asked: Asked, numbers: list[Number]) -> _Form:
    """Blanks are compared as text, so they suit only exact values."""
    spelt = [_spellings(number.value) for number in numbers]
    picks = {f"entry{index + 1}": Pick(texts, texts) for index, texts in enumerate(spelt)}
    html = "<p><em>Type exact values in their shortest form, such as 12 or -0.25.</em></p>"
    html += fields.lay_out(asked.text.part, [f"[{name}]" for name in picks])
    note = "entries are compared as text, with the usual spellings of each number accepted"
    return _Form(html, qti.blanks(picks, typed=True), note)


def _spellings(value: float) -> tuple[str, ...]:
    shortest = format_number(abs(value), 9)
    places = len(shortest.partition(".")[2])
    forms = [shortest, *(f"{abs(value):.{n}f}" for n in range(places + 1, _DECIMALS + 1))]
    if shortest.startswith("0."):
        forms.append(shortest[1:])
    if places:
        forms.append(shortest.replace(".", ","))
    signs = ("", "-") if shortest == "0" else ("-", "−") if value < 0 else ("", "+")
    return tuple(sign + form for sign in signs for form in forms)


def _picked(asked: Asked, picks: list[Pick]) -> _Form:
    part = asked.text.part
    names = [f"entry{i + 1}" if len(pick.right) == 1 else "" for i, pick in enumerate(picks)]
    if not any(names):
        return _Form(note="left out, as several options tie and Canvas takes one as right")
    if isinstance(part.kind, Choice):
        return _Form("", qti.choice(picks[0]))
    html = fields.lay_out(part, [name and f"[{name}]" for name in names])
    asked_picks = {name: pick for name, pick in zip(names, picks, strict=True) if name}
    note = "" if all(names) else "states where actions tie are not asked"
    return _Form(html, qti.blanks(asked_picks, typed=False), note)
