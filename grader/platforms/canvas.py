"""A Canvas quiz: a question group for each part, holding that part of every variant.

Groups draw independently, so each item repeats all that its part needs.
"""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from grader.answers.kinds import Choice, Numeric
from grader.answers.numbers import format_number, terminates
from grader.errors import InputError
from grader.exercise.tolerance import EXACT
from grader.platforms import fields, qti
from grader.platforms.fields import Asked, Item, Notes, Number, Pick
from grader.platforms.rich_text import PlatformHtml, digest
from grader.render.raster import png
from grader.store.record import Record

# Canvas's quiz pages round what is typed to this many decimals.
_DECIMALS = 4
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
    writer = PlatformHtml("%24IMS-CC-FILEBASE%24/images", ".png", tex=False)
    groups, total = [], 0.0
    for bank in fields.question_banks(record, limit):
        by_label: dict[str, list[tuple[Item, Asked, _Form]]] = defaultdict(list)
        points: dict[str, float] = defaultdict(float)
        for turn, parts in enumerate(bank):
            item = fields.make_item(record, parts)
            for asked in item.parts:
                form = _form(asked, turn)
                points[asked.label] += asked.points / len(bank)
                if form.note:
                    notes.add(item, asked, form.note)
                if form.response:
                    by_label[asked.label].append((item, asked, form))
        for label, worth in points.items():
            if entries := by_label[label]:
                name, worth = f"{ident}_{label}", round(worth, 4)
                items = [
                    _item(f"{name}_{number}", worth, *entry, writer)
                    for number, entry in enumerate(entries, 1)
                ]
                groups.append(qti.group(name, f"Question {label}", worth, items))
                total += worth
    if not groups:
        raise InputError("\n".join(["Canvas can mark no part of this quiz.", *notes.lines()]))
    description = f"<p>{escape(quiz.instructions)}</p>"
    settings = qti.settings(ident, quiz.title, description, total, quiz.policy.attempt_limit)
    images = {f"images/{name}": figure for name, figure in writer.images.items()}
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        archive.writestr("imsmanifest.xml", qti.manifest(ident, list(images)))
        archive.writestr(f"{ident}/{ident}.xml", qti.assessment(ident, quiz.title, groups))
        archive.writestr(f"{ident}/assessment_meta.xml", settings)
        for path, figure in images.items():
            archive.writestr(path, png(figure))
    return [*notes.lines(), f"The quiz is worth {round(total, 2):g} points in Canvas.", _GENERAL]


def _item(
    ident: str, points: float, item: Item, asked: Asked, form: _Form, writer: PlatformHtml
) -> str:
    def html(markdown: str) -> str:
        return writer.prose(markdown, item.text.figures)

    letter = asked.text.letter
    steps = item.parts[: item.parts.index(asked) + 1]
    text = html(item.text.stem) + "".join(html(fields.prompt(step)) for step in steps)
    if len(steps) > 1:
        text += f"<p><strong>Answer only ({letter}), with the values in this question.</strong></p>"
    worked = "".join(fields.solution(step, html) for step in steps)
    assert form.response is not None
    title = f"{asked.label} {item.text.title}"
    return qti.item(ident, title, points, text + form.html, form.response, worked)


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
