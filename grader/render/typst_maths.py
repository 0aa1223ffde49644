"""MathML as Typst maths. Whatever is not known here is an error, never a guess."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from grader.errors import ExerciseError
from grader.render.compiler import literal
from grader.render.markup import mathml

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# Typst spaces operators by its own rules.
_SPACING = re.compile(r"(?:(?:padding|margin)-(?:left|right):[^;]*;)*")
_INVISIBLE = "\u2061\u2062\u2063"
_OPENING, _CLOSING = "([{⟨⌊⌈|‖", ")]}⟩⌋⌉|‖"
_ACCENTS = {
    **dict.fromkeys("ˆ^\u0302", "hat"),
    **dict.fromkeys("¯\u0304", "macron"),
    **dict.fromkeys("˜~\u0303", "tilde"),
    **dict.fromkeys("˙\u0307", "dot"),
    **dict.fromkeys("¨\u0308", "dot.double"),
    "\u20d7": "arrow",
}
# math-core has one mark for a line above and a line below.
_OVER = {"\u0332": "overline", "⏞": "overbrace"}
_UNDER = {"\u0332": "underline", "⏟": "underbrace"}
_TEXT_STYLES = {"b": "bold", "i": "italic", "code": "mono"}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt"}
_LIMITS = {"munder": "b", "mover": "t", "munderover": "bt"}
_ATTRIBUTES = frozenset(
    "display displaystyle scriptlevel stretchy lspace rspace accent accentunder mathvariant width "
    "minsize maxsize symmetric movablelimits largeop form linethickness notation style".split()
)


class _Unknown(Exception):
    pass


@lru_cache(maxsize=8192)
def typst_maths(latex: str, display: bool = False) -> str:
    """What goes between Typst's dollars."""
    root = fromstring(mathml(latex, display).replace("&ApplyFunction;", "\u2061"))
    try:
        if len(root) == 1 and root[0].tag == "mtable" and _is_aligned(root[0]):
            return r" \ ".join(["&".join(map(_row, row)) for row in root[0]])
        return _row(root)
    except _Unknown as error:
        raise ExerciseError(
            f"The maths ${latex}$ cannot be typeset as PDF, which has no {error}."
        ) from None


def _row(node: Element) -> str:
    return "".join(map(_node, node))


def _argument(node: Element) -> str:
    return _node(node) or '""'


def _symbols(text: str) -> str:
    # As escapes, characters need no spaces between them, and none is syntax.
    return "".join([f"\\u{{{ord(character):x}}}" for character in text])


def _node(node: Element) -> str:
    tag, text = node.tag, node.text or ""
    if unknown := node.attrib.keys() - _ATTRIBUTES:
        raise _Unknown(f"“{min(unknown)}”")
    if not _SPACING.fullmatch(node.get("style", "")):
        raise _Unknown(f"“{node.get('style')}”")
    if tag == "mn":
        return text if _NUMBER.fullmatch(text) else literal(text)
    if tag == "mi":
        if len(text) > 1:
            return f"op({literal(text)})" if text.isascii() else _symbols(text)
        return f"upright({_symbols(text)})" if node.get("mathvariant") else _symbols(text)
    if tag == "mo":
        return _operator(node)
    if tag in ("mrow", "mpadded"):
        return _styled(node, _group(node))
    if tag == "mtext":
        return _words(node)
    if tag in _SCRIPTS:
        base = _argument(node[0])
        return _attach(f"scripts({base})" if node[0].tag == "mo" else base, _SCRIPTS[tag], node)
    if tag in _LIMITS:
        return _limits(node)
    if tag == "mfrac":
        top, bottom = map(_argument, node)
        if "linethickness" in node.attrib:
            return f"vec(delim:#none,{top},{bottom})"
        return _styled(node, f"frac({top},{bottom})")
    if tag == "mspace":
        width = re.search(r"-?[\d.]+(?:em|pt)", node.get("width") or node.get("style") or "0em")
        if not width:
            raise _Unknown("such unit of space")
        return "" if width[0] == "0em" else f"#h({width[0]});"
    if tag == "mtable":
        return _table(node)
    if tag == "msqrt":
        return f"sqrt({_row(node) or literal('')})"
    if tag == "mroot":
        return f"root({_argument(node[1])},{_argument(node[0])})"
    if tag == "mphantom":
        return f'#hide(math.equation(alt:" ",${_row(node)}$.body));'
    if tag == "menclose" and node.get("notation") == "box":
        return f"boxed({_row(node)})"
    raise _Unknown(f"<{tag}>")


def _styled(node: Element, body: str) -> str:
    style = {"true": "display", "false": "inline"}.get(node.get("displaystyle", ""))
    return f"{style}({body})" if style and body else body


def _words(node: Element) -> str:
    text = literal(node.text.replace("\u00a0", " ")) if node.text else ""
    for child in node:
        if child.tag not in _TEXT_STYLES:
            raise _Unknown(f"<{child.tag}>")
        text += f"{_TEXT_STYLES[child.tag]}({_words(child) or literal('')})"
        text += literal(child.tail) if child.tail else ""
    return text


def _operator(node: Element) -> str:
    text = node.text or ""
    if text in _INVISIBLE:
        return ""
    if text.isalpha() and len(text) > 1:
        return f"op({literal(text)})"
    sign = _symbols(text)
    if size := node.get("minsize"):
        return f"stretch({sign},size:#{size})"
    if node.get("lspace") == node.get("rspace") == "0" and text not in "()[]{}∑∏∫":
        return f'class("normal",{sign})'
    return sign


def _group(node: Element) -> str:
    body = _row(node)
    if len(node) == 1 and node[0].tag == "mo" and body:
        return f'class("normal",{body})'  # as in 1{,}000
    if len(node) > 1 and _stretches(node[0], _OPENING) and _stretches(node[-1], _CLOSING):
        # Typst would shrink a matrix that stands in a line of text.
        return f"display(lr({body}))" if node[1].tag == "mtable" else f"lr({body})"
    return body


def _stretches(node: Element, signs: str) -> bool:
    fence = node.tag == "mo" and (node.text or "") in signs + _INVISIBLE
    return fence and node.get("stretchy") != "false" and "minsize" not in node.attrib


def _attach(base: str, places: str, node: Element) -> str:
    scripts = [f"{place}:{_argument(child)}" for place, child in zip(places, node[1:], strict=True)]
    return f"attach({base},{','.join(scripts)})"


def _limits(node: Element) -> str:
    base, mark = _argument(node[0]), node[1].text or ""
    if node.get("accent") or node.get("accentunder"):
        if line := (_OVER if node.tag == "mover" else _UNDER).get(mark):
            return f"{line}({base})"
        if node.tag == "mover" and mark in _ACCENTS:
            return f"accent({base},{_ACCENTS[mark]})"
        raise _Unknown(f"accent “{mark}”")
    if node[0].tag == "mo" and "←" <= (node[0].text or "") <= "⇿":
        base = f"stretch({base})"
    elif node[0].tag == "mo" and node[0].get("movablelimits") != "false":
        # Beside a sum in a line of text; above and below it on display.
        return _attach(f"limits({base},inline:#false)", _LIMITS[node.tag], node)
    return _attach(f"limits({base})", _LIMITS[node.tag], node)


def _is_aligned(table: Element) -> bool:
    return table.get("displaystyle") == "true"


def _table(table: Element) -> str:
    width = max(map(len, table), default=0)
    if not width:
        return ""
    if _is_aligned(table):
        lines = ["&".join([f"display({_row(c) or literal('')})" for c in row]) for row in table]
        return f"mat(delim:#none,{';'.join(lines)})"
    styles = [[cell.get("style", "") for cell in row] for row in table]
    options = ["delim:#none"]
    for side in ("left", "right"):
        if all(f"text-align: {side}" in style for row in styles for style in row):
            options.append(f"align:#{side}")
    across = "".join([f"{n}," for n, row in enumerate(styles) if n and "border-top" in row[0]])
    down = "".join([f"{n}," for n, s in enumerate(styles[0][:-1], 1) if "border-right" in s])
    if across or down:
        options.append(f"augment:#(hline:({across}),vline:({down}))")
    rows = [",".join([_row(cell) or '""' for cell in row]) for row in table]
    return f"mat({','.join(options)},{';'.join(rows)})"
