"""Boolean rules such as `weather and (company or not rain)`: reading them and working them out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from .solver import binary_rows

MAX_INPUTS = 8
_MAX_LENGTH = 500
_MAX_DEPTH = 20
_TOKEN = re.compile(r"\w+|&&|\|\||\S")
_NAME = re.compile(r"[^\W\d_]\w{0,29}")
_SIGNS = {"&": "and", "&&": "and", "∧": "and", "|": "or", "||": "or", "∨": "or"}
_SIGNS |= {"!": "not", "~": "not", "¬": "not", "^": "xor", "⊕": "xor"}
# From the loosest to the tightest.
_JOINS = ("or", "xor", "and")
_WORDS = (*_JOINS, "not", "atleast")
_GRAMMAR = "Write it with names, and, or, xor, not, brackets and atleast(2, a, b, c)."


class Node(NamedTuple):
    """An input's name, or one of `_WORDS` with its operands."""

    word: str
    operands: tuple["Node", ...] = ()
    needed: int = 0

    def holds(self, inputs: Mapping[str, int]) -> bool:
        if not self.operands:
            return bool(inputs[self.word])
        true = sum([operand.holds(inputs) for operand in self.operands])
        if self.word == "not":
            return not true
        return true % 2 == 1 if self.word == "xor" else true >= self.needed


class Rule(NamedTuple):
    """`names` are in order of first appearance, and `outputs` has an entry for each of `rows`."""

    tree: Node
    names: tuple[str, ...]
    rows: tuple[tuple[int, ...], ...]
    outputs: tuple[int, ...]


@lru_cache(maxsize=1024)
def read_rule(text: str) -> Rule:
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"A rule may have at most {_MAX_LENGTH} characters.")
    reader = _Reader(text)
    tree = reader.joined(0, 0)
    reader.expect("")
    names = tuple(reader.names)
    if len(names) > MAX_INPUTS:
        raise ValueError(f"A rule may have at most {MAX_INPUTS} inputs.")
    rows = binary_rows(len(names))
    outputs = tuple([int(tree.holds(dict(zip(names, row, strict=True)))) for row in rows])
    if len(set(outputs)) == 1:
        raise ValueError(f"The rule always gives {outputs[0]}; make it depend on its inputs.")
    return Rule(tree, names, rows, outputs)


class _Reader:
    def __init__(self, text: str) -> None:
        tokens = [t.lower() if t.lower() in _WORDS else t for t in _TOKEN.findall(text)]
        self.tokens = ["", *[_SIGNS.get(token, token) for token in reversed(tokens)]]
        self.names: dict[str, None] = {}

    def takes(self, token: str) -> bool:
        found = self.tokens[-1] == token
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise self.unexpected()

    def unexpected(self) -> ValueError:
        token = self.tokens[-1]
        problem = f"cannot be read at “{token[:30]}”" if token else "ends too early"
        return ValueError(f"The rule {problem}. {_GRAMMAR}")

    def joined(self, level: int, depth: int) -> Node:
        if level == len(_JOINS):
            return self.operand(depth)
        word = _JOINS[level]
        operands = [self.joined(level + 1, depth)]
        while self.takes(word):
            operands.append(self.joined(level + 1, depth))
        needed = len(operands) if word == "and" else 1
        return Node(word, tuple(operands), needed) if operands[1:] else operands[0]

    def operand(self, depth: int) -> Node:
        if depth > _MAX_DEPTH:
            raise ValueError(f"A rule may be nested at most {_MAX_DEPTH} deep.")
        if self.takes("not"):
            return Node("not", (self.operand(depth + 1),))
        if self.takes("("):
            inner = self.joined(0, depth + 1)
            self.expect(")")
            return inner
        if self.takes("atleast"):
            return self.at_least(depth + 1)
        name = self.tokens[-1]
        if name in _WORDS or name.lower() in ("true", "false") or not _NAME.fullmatch(name):
            raise self.unexpected()
        self.names[self.tokens.pop()] = None
        return Node(name)

    def at_least(self, depth: int) -> Node:
        self.expect("(")
        if not self.tokens[-1].isdecimal():
            raise self.unexpected()
        needed = int(self.tokens.pop())
        self.expect(",")
        operands = [self.joined(0, depth)]
        while self.takes(","):
            operands.append(self.joined(0, depth))
        self.expect(")")
        return Node("atleast", tuple(operands), needed)
