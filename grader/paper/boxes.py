"""The boxes that a part gets on paper, and the answer that their texts make together."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from grader.answers.kinds import Choice, Choices, Formulas, Kind, Numeric, Policy
from grader.model.printed import TICKED
from grader.render.fields import field_for

NONE = "none"
_ACROSS = 6


class Grid(NamedTuple):
    """`names` has one for each box. `rows` and `columns` head a table; `note` goes above it."""

    holds: Literal["number", "tick", "text"]
    names: Sequence[str]
    across: int = 1
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    note: str = ""
    lines: int = 1
    is_table: bool = False


def grid_of(kind: Kind) -> Grid:
    field = field_for(kind)
    if isinstance(kind, Choice):
        return Grid("tick", field.captions, note="tick one")
    if isinstance(kind, Choices):
        return Grid("tick", [*field.captions, *[NONE] * field.or_none], note="tick all that apply")
    if isinstance(kind, Policy):
        names = [f"{state}: {action}" for state in kind.states for action in kind.actions]
        note = "tick one in each row"
        return Grid(
            "tick", names, len(kind.actions), kind.states, kind.actions, note, is_table=True
        )
    if isinstance(kind, Formulas):
        return Grid("text", [""] * (kind.size or 1))
    if not isinstance(kind, Numeric) or field.shape == "area":
        return Grid("text", [""], lines=8 if field.shape == "area" else 1)
    note = f"or write {NONE}" if kind.or_none else ""
    size = sum(map(len, field.cells)) or 1
    if field.shape == "matrix":
        across = kind.shape[1]
        return Grid("number", [""] * size, across, kind.names, kind.columns, note, is_table=True)
    lines = -(-size // _ACROSS)
    return Grid("number", kind.names or [""] * size, -(-size // lines), note=note)


def answer_from(kind: Kind, texts: Sequence[str]) -> str:
    """The part's answer as the web form would send it, with the same things in the same boxes."""
    grid = grid_of(kind)
    if not any(texts):
        return ""
    if isinstance(kind, Policy):
        rows = [_ticked(kind.actions, row) for row in _rows(texts, grid.across)]
        chosen = [" or ".join(row) or "?" for row in rows]
        return "; ".join(map("{} = {}".format, kind.states, chosen))
    if grid.holds == "tick":
        return ", ".join(_ticked([*field_for(kind).options, NONE][: len(texts)], texts))
    if len(texts) == 1 or set(filter(None, texts)) == {NONE}:
        return next(filter(None, texts))
    cells = [_quoted(text) for text in texts]
    if not grid.is_table:
        return f"[{', '.join(cells)}]"
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in _rows(cells, grid.across)) + "]"


def texts_from(kind: Kind, answer: str) -> list[str]:
    """What someone who has this readable answer writes in the part's boxes."""
    grid = grid_of(kind)
    if not answer:
        return [""] * len(grid.names)
    entries = kind.read(answer)
    if isinstance(kind, Choices):
        on = dict(zip(kind.options, entries, strict=True))
        ticks = [bool(on[option]) for option in field_for(kind).options] + [not any(entries)]
        return [TICKED if tick else "" for tick in ticks[: len(grid.names)]]
    if isinstance(kind, Choice | Policy):
        options = field_for(kind).options if isinstance(kind, Choice) else kind.actions
        chosen = [entry for entry in entries if isinstance(entry, tuple)]
        return [TICKED if option in entry else "" for entry in chosen for option in options]
    if isinstance(kind, Formulas):
        return list(map(str, entries))
    if isinstance(kind, Numeric) and grid.holds == "number":
        return kind.cells(entries, echo=True) or [NONE, *[""] * (len(grid.names) - 1)]
    return [answer]


def _ticked(options: Sequence[str], texts: Sequence[str]) -> list[str]:
    return [option for option, text in zip(options, texts, strict=True) if text == TICKED]


def _rows(cells: Sequence[str], across: int) -> list[Sequence[str]]:
    return [cells[start : start + across] for start in range(0, len(cells), across)]


def _quoted(text: str) -> str:
    """One box is one entry, whatever it holds."""
    if text.removeprefix("-").replace(".", "", 1).isdecimal():
        return text
    return '"' + text.replace('"', '""') + '"' if text else "?"
