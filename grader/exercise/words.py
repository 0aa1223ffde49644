"""Gives each part the words that its own question uses, as the template has them."""

import re
from functools import cache
from pathlib import Path

from msgspec import structs

from grader.answers.kinds import Choice, Choices, Kind, Numeric
from grader.answers.vocabulary import words_in

_PART = re.compile(r"^@part[ \t]+(.+)\n((?:(?!@).*\n?)*)", re.MULTILINE)
_FILLED_IN = re.compile(r"<<.*?>>|<%.*?%>")


def with_words(kind: Kind, module: Path, step: str) -> Kind:
    """The template is read before it is filled in, so no word can tell of a key."""
    if not isinstance(kind, Numeric | Choice | Choices):
        return kind
    words = _words(module, step)
    return structs.replace(kind, words=words) if words else kind


@cache
def _words(module: Path, step: str) -> tuple[str, ...]:
    if not (module.name and module.with_suffix(".md").is_file()):
        return ()
    questions = [
        _FILLED_IN.sub("", question)
        for name, question in _PART.findall(module.with_suffix(".md").read_text("utf-8", "replace"))
        if re.fullmatch(r"\w*".join(map(re.escape, _FILLED_IN.split(name.strip()))), step)
    ]
    return words_in(" ".join(questions))
