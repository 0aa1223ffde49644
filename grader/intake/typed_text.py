"""Recovers what a student typed into an LMS's text box from the page that is downloaded."""

import html
import re

_HEAD = re.compile(r"\A.{0,5000}?</head>", re.IGNORECASE | re.DOTALL)
# An editor, or Markdown, makes a heading of a line that starts with #, and italics of 2*3*4.
_COMMENT = re.compile(r"<h1\b[^<>]*>\s*|<h[2-6]\b[^<>]*>\s*(?=\w+ wants )", re.IGNORECASE)
_FACTOR = re.compile(r"(?<=[\w)])<em>([^<>]*)</em>(?=[\w(])", re.IGNORECASE)
_POWER = re.compile(r"<sup>([^<>]*)</sup>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<(?:br|/p|/div|/li|/tr|/h\d|/pre)\b[^<>]*>\r?\n?", re.IGNORECASE)
_CELL_END = re.compile(r"</t[dh]>\s*", re.IGNORECASE)
_TAG = re.compile(r"<[!/a-z][^<>]*>", re.IGNORECASE)
# In any language, the box is the second of the receipt's headed blocks, before the comments.
_RECEIPT_BLOCK = re.compile(r"\n\n[^\n\d#]{1,40}[:：] ?\n")


def page_text(page: str) -> str:
    text = _COMMENT.sub("\n# ", _HEAD.sub("", page))
    text = _POWER.sub(r"^(\1)", _FACTOR.sub(r"*\1*", text))
    return html.unescape(_TAG.sub("", _LINE_BREAK.sub("\n", _CELL_END.sub(" ", text))))


def receipt_text(receipt: str) -> str:
    """From Blackboard's note of an attempt."""
    blocks = _RECEIPT_BLOCK.split(receipt.replace("\r\n", "\n"), maxsplit=2)
    return page_text(blocks[1]) if len(blocks) > 1 else ""
