"""Walks Markdown once for every format. Raw HTML is text, and only web links are links."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import pyromark

from grader.errors import ExerciseError
from grader.figures.canvas import Figure

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES)
_BROKEN_MATHS = re.compile(r"\$\$|\\begin\{|\$[^$]{0,200}(?:\\[A-Za-z]|[_^]\{)")
_WEB_LINK = re.compile(r"(?:https?://|mailto:)[^\s<>{}\\]+", re.IGNORECASE)
_WORDS = frozenset({"Text", "InlineHtml", "Html", "SoftBreak"})
_PUNCTUATION = ".,;:?!)"
_FIGURE = re.compile(r"figure:(\d+)")


class Writer(ABC):
    """One format's spelling of each thing that Markdown can hold."""

    # Patterns for str.format, by the name of the Markdown element that they wrap.
    wrappers: dict[str, str]

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def code(self, text: str, block: bool = False) -> str: ...

    @abstractmethod
    def maths(self, latex: str, display: bool = False) -> str: ...

    @abstractmethod
    def figure(self, figure: Figure) -> str: ...

    @abstractmethod
    def link(self, address: str, body: str) -> str: ...

    @abstractmethod
    def items(self, items: list[str], start: int | None) -> str:
        """A list, numbered from `start` or else with bullets."""

    @abstractmethod
    def table(self, rows: list[list[str]]) -> str:
        """The first row is the header."""

    def wrap(self, name: str, body: str) -> str:
        return self.wrappers[name].format(body)

    def punctuated(self, maths: str, marks: str) -> str:
        """Inline maths and the punctuation that must stay on its line."""
        return maths + self.text(marks)

    def prose(self, markdown: str, figures: Sequence[Figure] = ()) -> str:
        stack: list[tuple[Any, list[Any]]] = []
        tag: Any = "Document"
        children: list[Any] = []
        words = previous = ""
        event: Any
        for event in _MARKDOWN.events(markdown):
            if type(event) is str:
                name, value = event, " "
            else:
                [(name, value)] = event.items()
            if name in _WORDS:
                words += value
                continue
            if words:
                if previous == "InlineMath" and words[0] in _PUNCTUATION:
                    rest = words.lstrip(_PUNCTUATION)
                    children[-1] = self.punctuated(children[-1], words.removesuffix(rest))
                    words = rest
                is_code = type(tag) is dict and "CodeBlock" in tag
                children.append(self.code(words, True) if is_code else self.text(_checked(words)))
                words = ""
            previous = name
            if name == "Start":
                stack.append((tag, children))
                tag, children = value, []
            elif name == "End":
                element = self._element(tag, children, figures)
                tag, children = stack.pop()
                children.append(element)
            elif name in ("InlineMath", "DisplayMath"):
                children.append(self.maths(value, name == "DisplayMath"))
            else:
                children.append(self.code(value) if name == "Code" else self.wrap(name, ""))
        return "".join(children)

    def _element(self, tag: Any, children: list[Any], figures: Sequence[Figure]) -> Any:
        details: Any
        name, details = (tag, {}) if type(tag) is str else next(iter(tag.items()))
        if name in ("TableHead", "TableRow"):
            return children
        if name == "Table":
            return self.table(children)
        if name == "List":
            return self.items(children, details)
        body = "".join(children)
        if name == "Image":
            cited = _FIGURE.fullmatch(details["dest_url"])
            known = cited and int(cited[1]) < len(figures)
            return self.figure(figures[int(cited[1])]) if cited and known else body
        if name == "Link":
            address = details["dest_url"]
            return self.link(address, body) if _WEB_LINK.fullmatch(address) else body
        if name in ("Item", "TableCell", "CodeBlock"):
            return body
        return self.wrap("Paragraph" if name == "HtmlBlock" else name, body)


def _checked(text: str) -> str:
    """Maths that Markdown did not recognise would be printed as its source."""
    if ("$" in text or "\\" in text) and _BROKEN_MATHS.search(text):
        raise ExerciseError(
            f"The maths in “{text[:120]}” is not closed. Balance its dollars and braces, put no "
            "space just inside a $, and in $$ leave no line empty or begin one with “+ ” or “- ”."
        )
    return text
