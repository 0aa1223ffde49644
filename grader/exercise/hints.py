"""Each part's hint as plain text, for feedback.

Filling in a template would take longer than marking, so only the sentences that are the same on
every variant are used.
"""

import re
import unicodedata

_SECTION = re.compile(r"^@(part|solution|hint)\b[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_SLOT = re.compile(r"<<.*?>>")
# From a block's first tag to its last: which branch holds is not known here.
_BLOCKS = re.compile(r"<%.*%>|<#.*?#>", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_COMMAND = re.compile(r"\\([a-z]+)")


class Hints:
    def __init__(self, template: str) -> None:
        _, *pieces = _SECTION.split(template)
        hints: dict[str, str] = {}
        part = ""
        for marker, name, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            if marker == "part":
                part = name
                hints.setdefault(part, "")
            elif marker == "hint":
                hints[part] = _fixed_sentences(body)
        # The part `q<< n >>` stands for q1, q2, ..., unless a name with more fixed letters fits.
        names = sorted(hints, key=lambda name: -len(_SLOT.sub("", name)))
        self._hints = [(".+".join(map(re.escape, _SLOT.split(n))), hints[n]) for n in names]

    def of(self, step: str) -> str:
        return next((hint for name, hint in self._hints if re.fullmatch(name, step)), "")


def _fixed_sentences(body: str) -> str:
    text = _SLOT.sub("<<>>", _BLOCKS.sub("", body))
    text = _COMMAND.sub(_greek, text).replace("$", "").replace("^*", "*")
    sentences = _SENTENCE_END.split(" ".join(text.split()))
    return " ".join(sentence for sentence in sentences if not re.search(r"<<|\\|\{", sentence))


def _greek(command: re.Match[str]) -> str:
    try:
        return unicodedata.lookup(f"GREEK SMALL LETTER {command[1]}")
    except KeyError:
        return command[0]
