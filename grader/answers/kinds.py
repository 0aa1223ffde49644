"""The kinds of answer. Each reads typed text, writes a key, and compares the two.

Every answer is a flat tuple of entries, so that marking treats all kinds alike. A kind holds
only what the sheet may show, which is why a reading can never depend on the key.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from grader.answers import choices, labelled, lists
from grader.answers.arrays import Wanted, read_array
from grader.answers.formula import Formula
from grader.answers.grammar import Tree, parse
from grader.answers.intervals import read_interval
from grader.answers.letters import by_letter, caption, read_letters
from grader.answers.notation import latex, plain
from grader.answers.numbers import format_number, read_value
from grader.answers.remarks import first_reading, may_be_remark, uncommented, without_remarks
from grader.answers.spelling import final_value, fold
from grader.answers.unreadable import Unreadable, check_length

# A number, a formula, or a set of options (in a key: those that tie).
Entry = float | str | tuple[str, ...]
Entries = tuple[Entry, ...]

_MAX_FORMULAS_LENGTH = 2000
_LETTERS = re.compile(r"[a-z]|[A-Z](?:, [A-Z])*")
_SQUARE = re.compile(r"(\d+) ?(?:[x×]|by) ?\1\b(?= ?[^\W\d]|$)")


class _Kind(Struct, frozen=True, tag=True, omit_defaults=True, kw_only=True):
    """`words` are those of the part's question that an answer may use: see `vocabulary`."""

    words: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Entries:
        """The entries of a typed answer, or `Unreadable`."""
        check_length(text)
        if "wide" in self.words and (square := _SQUARE.match(text)):
            text = square[1] + text[square.end() :]
        text = fold(text).strip()
        if self._offers(text):
            return self._read(text)
        return self._read_loosely(without_remarks(text if "#" in text[:1] else uncommented(text)))

    def _read_loosely(self, text: str) -> Entries:
        return first_reading(self._read, text)

    def _offers(self, text: str) -> bool:
        """Whether `text` quotes an option, whose words are then no remark."""
        options: tuple[str, ...] = getattr(self, "options", ())
        return any(may_be_remark(o) for o in options if o.casefold() in text.casefold())

    def _read(self, text: str) -> Entries:
        raise NotImplementedError

    def write(self, entries: Entries) -> str:
        """A key as a student would type it."""
        raise NotImplementedError

    def echo(self, entries: Entries) -> str:
        """What a student typed, as it was read."""
        return self.write(entries)

    def latex(self, entries: Entries, echo: bool = False) -> str:
        return latex_text(self.echo(entries) if echo else self.write(entries))

    def matches(self, answer: Entries, key: Entries, tolerance: Sequence[float]) -> list[bool]:
        """Which entries of `answer` agree with `key`."""
        if len(answer) != len(key) or not key:
            return [answer == key]
        allowed = tolerance if len(tolerance) == len(key) else [0.0] * len(key)
        return list(map(self._agree, answer, key, allowed))

    def _agree(self, answer: Entry, key: Entry, tolerance: float) -> bool:
        if isinstance(answer, float) and isinstance(key, float):
            # The margin keeps the boundary inside, whatever floats make of 0.31 - 0.30.
            return answer == key or abs(answer - key) <= tolerance * 1.000001 + 1e-13 * min(
                abs(answer), abs(key)
            )
        if isinstance(answer, tuple) and isinstance(key, tuple):
            return set(answer) <= set(key)
        return answer == key

    def gaps(self, entries: Entries) -> int:
        """How many entries were left empty: NaN among numbers, and `?` in other kinds."""
        return sum(entry != entry or entry in (lists.GAP, (lists.GAP,)) for entry in entries)

    def guesses(self) -> list[Entries]:
        """Answers that take no thought."""
        return []

    def entry_name(self, index: int) -> str:
        return f"entry {index + 1}"


class Numeric(_Kind, frozen=True):
    """A number, vector, matrix or table. `decimals` is None where the answer is exact.

    `names` label a vector's entries or a matrix's rows. An answer of "none" has no entries.
    """

    shape: tuple[int, ...] = ()
    decimals: int | None = None
    whole: bool = False
    plain: bool = False
    names: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    table: bool = False
    or_none: bool = False

    @property
    def name(self) -> str:
        if not self.shape:
            return "integer" if self.whole else "number"
        return "table" if self.table else "vector" if len(self.shape) == 1 else "matrix"

    def _read(self, text: str) -> Entries:
        if self.or_none and choices.NONE.fullmatch(text):
            return ()
        if not self.shape:
            return (read_value(text, self.whole, self.plain, self.words),)
        names = self.names if len(self.shape) == 1 else ()
        wanted = Wanted(self.shape, names, self.whole, self.plain, self.table, self.words)
        return read_array(text.removesuffix("."), wanted)

    def write(self, entries: Entries) -> str:
        return self._layout(self.cells(entries))

    def echo(self, entries: Entries) -> str:
        return self._layout(self.cells(entries, echo=True))

    def cells(self, entries: Entries, echo: bool = False) -> list[str]:
        decimals = 10 if echo or self.decimals is None else self.decimals
        return [format_number(entry, decimals) for entry in entries if isinstance(entry, float)]

    def _rows(self, cells: list[str]) -> list[list[str]]:
        fits = len(self.shape) == 2 and len(cells) == math.prod(self.shape)
        width = self.shape[1] if fits else len(cells)
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def _layout(self, cells: list[str]) -> str:
        if not cells:
            return "none"
        if not self.shape:
            return cells[0]
        if self.table and len(cells) == len(self.names):
            return "; ".join(map("{} = {}".format, self.names, cells))
        rows = ", ".join(f"[{', '.join(row)}]" for row in self._rows(cells))
        return f"[{rows}]" if len(self.shape) == 2 else rows

    def latex(self, entries: Entries, echo: bool = False) -> str:
        cells = self.cells(entries, echo)
        if not cells or self.table:
            return super().latex(entries, echo)
        if len(self.shape) == 2:
            rows = r" \\ ".join(" & ".join(row) for row in self._rows(cells))
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
        return "[" + r",\ ".join(f"{{{cell}}}" for cell in cells) + "]" if self.shape else cells[0]

    def guesses(self) -> list[Entries]:
        return [(value,) * math.prod(self.shape) for value in (0.0, 1.0, -1.0)]

    def entry_name(self, index: int) -> str:
        if len(self.shape) == 2:
            return f"row {index // self.shape[1] + 1} column {index % self.shape[1] + 1}"
        number = f"entry {index + 1}"
        return f"{number} ({self.names[index]})" if self.names else number


class _Options(_Kind, frozen=True):
    """`lettered` is false for sheets that were issued with no letters, where D may mean down.

    Where the options are just letters, and the question says what each stands for, `wordings`
    holds every wording of that list that students have had, the latest first.
    """

    options: tuple[str, ...]
    lettered: bool = True
    wordings: tuple[tuple[str, ...], ...] = ()

    @property
    def letters(self) -> dict[str, str]:
        return by_letter(self.options) if self.lettered else {}

    @property
    def captions(self) -> dict[str, str]:
        """How each option is printed, in the order printed."""
        lettered = {option: caption(letter, option) for letter, option in self.letters.items()}
        return lettered or {option: option for option in self.options}

    def read(self, text: str) -> Entries:
        if not _LETTERS.fullmatch(typed := text.strip()):
            quoted = (self.options[w.index(typed)] for w in self.wordings if typed in w)
            text = next(quoted, text)
        try:
            return super().read(text)
        except Unreadable:
            for wording in self.wordings:
                with suppress(Unreadable):
                    return self._read_worded(text, wording)
            raise

    def _read_worded(self, text: str, wording: tuple[str, ...]) -> Entries:
        in_order = tuple(by_letter(wording).values()) == wording
        entries = type(self)(wording, in_order, words=self.words).read(text)
        letters = dict(zip(wording, self.options, strict=True))
        return tuple(tuple(map(letters.__getitem__, e)) if type(e) is tuple else e for e in entries)


class Choice(_Options, frozen=True):
    """One option. The key's single entry holds every option that is right."""

    @property
    def name(self) -> str:
        return "choice"

    def read(self, text: str) -> Entries:
        for option, printed in self.captions.items():
            if text.strip() == option or (text.strip() == printed and printed not in self.options):
                return ((option,),)
        return super().read(text)

    def _read(self, text: str) -> Entries:
        if text not in self.options and (named := read_letters(text, self.letters)):
            return (tuple(option for option in self.options if option in named),)
        text = text if self._offers(text) or text in self.options else final_value(text)
        return (choices.read_options(text, self.options, self.words, self.letters),)

    def write(self, entries: Entries) -> str:
        return _options(entries[0])[0]

    def echo(self, entries: Entries) -> str:
        return " or ".join(_options(entries[0]))

    def latex(self, entries: Entries, echo: bool = False) -> str:
        return latex_text(self.echo(entries))


class Choices(_Options, frozen=True):
    """All options that apply: an entry of 1 or 0 for each."""

    @property
    def name(self) -> str:
        return "choices"

    def _read(self, text: str) -> Entries:
        chosen = choices.read_all_that_apply(text, self.options, self.words, self.letters)
        return tuple(float(option in chosen) for option in self.options)

    def write(self, entries: Entries) -> str:
        return ", ".join(o for o, on in zip(self.options, entries, strict=True) if on) or "none"

    def guesses(self) -> list[Entries]:
        return [(value,) * len(self.options) for value in (0.0, 1.0)]


class Policy(_Kind, frozen=True):
    """An action for each state. Any of several tied actions is right."""

    states: tuple[str, ...]
    actions: tuple[str, ...]

    @property
    def name(self) -> str:
        return "policy"

    def _read(self, text: str) -> Entries:
        return choices.read_policy(text.rstrip("."), self.states, self.actions)

    def write(self, entries: Entries) -> str:
        return self.echo(tuple(_options(entry)[:1] for entry in entries))

    def echo(self, entries: Entries) -> str:
        actions = [" or ".join(_options(entry)) for entry in entries]
        return "; ".join(map("{} = {}".format, self.states, actions))

    def latex(self, entries: Entries, echo: bool = False) -> str:
        return latex_text(self.echo(entries))

    def guesses(self) -> list[Entries]:
        return [((action,),) * len(self.states) for action in self.actions]

    def entry_name(self, index: int) -> str:
        return f"state {self.states[index]}"


class Interval(_Kind, frozen=True):
    """Two ends and their brackets. Whatever lies outside `within` makes no difference."""

    decimals: int | None = None
    within: tuple[float, float] = (-math.inf, math.inf)

    @property
    def name(self) -> str:
        return "interval"

    def _read(self, text: str) -> Entries:
        return read_interval(text)

    def write(self, entries: Entries) -> str:
        low, high = Numeric(decimals=self.decimals).cells(entries)
        brackets = str(entries[2])
        return f"{brackets[0]}{low}, {high}{brackets[1]}"

    def echo(self, entries: Entries) -> str:
        return Interval().write(entries)

    def latex(self, entries: Entries, echo: bool = False) -> str:
        return (self.echo if echo else self.write)(entries).replace("inf", r"\infty")

    def matches(self, answer: Entries, key: Entries, tolerance: Sequence[float]) -> list[bool]:
        return [all(super().matches(self._clip(answer), self._clip(key), tolerance))]

    def _clip(self, entries: Entries) -> Entries:
        low, high, brackets = entries
        assert isinstance(low, float) and isinstance(high, float)
        least, most = self.within
        left, right = "(" if low <= least else str(brackets)[0], str(brackets)[1]
        return max(low, least), min(high, most), left + (")" if high >= most else right)


class Formulas(_Kind, frozen=True):
    """One formula, or a list of `size`. Each entry is text that the grammar reads."""

    variables: tuple[tuple[str, str], ...]
    where: tuple[tuple[str, str], ...] = ()
    size: int | None = None

    @property
    def name(self) -> str:
        return "formula" if self.size is None else "formulas"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.variables + self.where)

    def _read_loosely(self, text: str) -> Entries:
        return self._read(text)  # what looks like an aside may be a factor with a slip in it

    def _read(self, text: str) -> Entries:
        if self.size is None:
            return (self._entry(text),)
        if len(text) > _MAX_FORMULAS_LENGTH:
            raise Unreadable(f"A list may have at most {_MAX_FORMULAS_LENGTH:,} characters.")
        cells = [cell for row in lists.boxes(text) for cell in row]
        if len(cells) != self.size:
            cells = self._in_order(lists.formula_cells(labelled.without_title(text), self.size))
        if all(map(lists.is_gap, cells)):
            raise Unreadable(f"{self.size} formulas are wanted, and none is filled in.")
        return tuple(lists.GAP if lists.is_gap(cell) else self._entry(cell) for cell in cells)

    def _in_order(self, cells: list[str]) -> list[str]:
        """A gradient's labels, as in `df/dy = x, df/dx = y`, say which entry is which."""
        labels = [cell.partition("=")[0].strip() for cell in cells if "=" in cell]
        if any(labelled.counts_up([after, before]) for before, after in pairwise(labels)):
            raise Unreadable("Give the formulas in order, first to last.")
        if len(labels) == len(cells) == len(self.names):
            items = [labelled.Item((a,), cell) for a, cell in zip(labels, cells, strict=True)]
            with suppress(Unreadable):
                return labelled.in_order(items, self.names)
        return cells

    def _entry(self, text: str) -> str:
        entry = plain(parse(final_value(without_remarks(text)), self.names))
        known_tree(entry, self.names)  # written out in full it may pass the limits: refuse it now
        return entry

    def trees(self, entries: Entries) -> list[Tree]:
        return [known_tree(str(entry), self.names) for entry in entries]

    def write(self, entries: Entries) -> str:
        text = ", ".join(map(plain, self.trees(entries)))
        return text if self.size is None else f"[{text}]"

    def latex(self, entries: Entries, echo: bool = False) -> str:
        text = r",\quad ".join(map(latex, self.trees(entries)))
        return text if self.size is None else rf"\left[ {text} \right]"

    def _agree(self, answer: Entry, key: Entry, tolerance: float) -> bool:
        if lists.GAP in (answer, key):
            return False
        if answer == key:
            return True
        formula = _formula(str(key), self.variables, self.where)
        return formula is not None and formula.equals(known_tree(str(answer), self.names))

    def guesses(self) -> list[Entries]:
        return [(text,) * (self.size or 1) for text in ("0", "1")]


class Text(_Kind, frozen=True):
    """A student's own words, which only a person can mark."""

    @property
    def name(self) -> str:
        return "text"

    def read(self, text: str) -> Entries:
        check_length(text)
        return (" ".join(text.split()),)

    def write(self, entries: Entries) -> str:
        return str(entries[0])


Kind = Numeric | Choice | Choices | Policy | Interval | Formulas | Text


@lru_cache(maxsize=4096)
def known_tree(text: str, names: tuple[str, ...]) -> Tree:
    """The tree of text that we wrote. It spells out every operator, so it may run longer."""
    return parse(text, names, trusted=True)


@lru_cache(maxsize=1024)
def _formula(
    key: str, variables: tuple[tuple[str, str], ...], where: tuple[tuple[str, str], ...]
) -> Formula | None:
    tree = known_tree(key, tuple(name for name, _ in variables + where))
    try:
        return Formula(tree, dict(variables), dict(where))
    except ValueError:  # built on a student's earlier formula that is defined nowhere
        return None


def _options(entry: Entry) -> tuple[str, ...]:
    assert isinstance(entry, tuple)
    return entry


_LATEX_TEXT = str.maketrans({c: "\\" + c for c in "_%&#${}"} | dict.fromkeys("\\^~", " "))


def latex_text(text: str) -> str:
    return rf"\text{{{text.translate(_LATEX_TEXT)}}}"
