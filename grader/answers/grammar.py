"""The one grammar for typed mathematics: recursive descent from tokens to a tree.

A tree is a tuple: ("number", text), ("variable", name), ("constant", "e" or "pi"), or an
operator or function name followed by its operands. ("if", value, condition, otherwise) is a
formula by cases, whose condition is made of "<", "≤", "and" and "or". "?" has no value.
"""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from grader.answers.spelling import fold
from grader.answers.tokens import Token, tokenize, vocabulary
from grader.answers.unreadable import (
    MAX_DEPTH,
    MAX_MAGNITUDE,
    MAX_TOKENS,
    Unreadable,
    check_length,
)

Tree = tuple[Any, ...]

ONE: Tree = ("number", "1")
UNDEFINED: Tree = ("constant", "?")
_SIGNS = ("<", ">", "≤", "≥", "==")
_E: Tree = ("constant", "e")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_NAMES = frozenset(("variable", "constant"))
_STARTS = _NAMES | {"number", "function", "frac", "fraction", "where", "piecewise", *_CLOSERS}
_ENDS_OPERAND = frozenset((*"+-*/)}", "end"))
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}
_RECIPROCALS |= {name + "h": other + "h" for name, other in _RECIPROCALS.items()}
_INVERTIBLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_MIRRORED = {">": "<", "≥": "≤"}
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_MAX_DIGITS = 60


def parse(text: str, variables: tuple[str, ...] = (), trusted: bool = False) -> Tree:
    """The tree for `text`, or `Unreadable`. `trusted` text is ours, and gets wider limits."""
    room = 4 if trusted else 1
    check_length(text)
    text = fold(text).rstrip()
    tokens = tokenize(text, vocabulary(variables, trusted), room * MAX_TOKENS)
    parser = _Parser(text, tokens, room * MAX_DEPTH)
    tree = parser.cases()
    if parser.kind != "end":
        parser.unexpected()
    return tree


class _Parser:
    def __init__(self, text: str, tokens: list[Token], max_depth: int) -> None:
        self.max_depth = max_depth
        self.text = text
        self.tokens = tokens
        self.index = 0
        self.kind = tokens[0][0]
        self.depth = 0
        self.in_bars = False
        self.in_arguments = False
        self.conditions: dict[int, tuple[Tree, Tree]] = {}

    def take(self) -> str:
        index = self.index = self.index + 1
        self.kind = self.tokens[index][0]
        return self.tokens[index - 1][1]

    def fail(self, reason: str, index: int | None = None) -> NoReturn:
        raise Unreadable(reason, self.text, self.tokens[self.index if index is None else index][2])

    def unexpected(self) -> NoReturn:
        if self.kind == "end":
            self.fail("The answer stops short: a number or name should come next.")
        if self.kind in _CLOSERS.values() and not self.depth:
            self.fail("This bracket closes nothing.")
        if self.kind in (",", ";"):
            self.fail("One value is wanted here, not a list.")
        self.fail(f"“{self.tokens[self.index][1]}” cannot stand here.")

    @property
    def touching(self) -> bool:
        return not self.tokens[self.index][3]

    @property
    def previous(self) -> str:
        return self.tokens[self.index - 1][0]

    def skip(self, *kinds: str) -> bool:
        """Passes any run of such tokens, and says whether there was one."""
        start = self.index
        while self.kind in kinds:
            self.take()
        return self.index > start

    def comes(self, *kinds: str) -> bool:
        """Passes one of `kinds` if it is next, punctuation aside."""
        index = self.index
        while self.tokens[index][0] in (",", ";", "&"):
            index += 1
        if self.tokens[index][0] not in kinds:
            return False
        self.index = index
        self.take()
        return True

    def cases(self) -> Tree:
        """A sum, or sums with conditions, as Python, C, LaTeX or a sentence would have them."""
        if self.comes("if"):
            return self.condition_first()
        start = self.index
        value = self.sum()
        if self.kind in _SIGNS:
            condition = self.condition(value)
            if not self.skip("then"):
                return self.indicator(condition, start)
            value = self.sum()
            if not self.skip(":", "else"):
                self.fail("The value for the other case should come next.")
            return ("if", value, condition, self.further(self.cases))
        if self.comes("else"):  # the 0 of `1 if z > 0, 0 otherwise`
            self.skip(";")
        elif self.comes("if") or self.comes_in_column():
            return ("if", value, self.condition(), self.other_cases())
        return value

    def comes_in_column(self) -> bool:
        """Passes the `&` or comma before a condition that has no `if`, as in LaTeX's cases."""
        if self.kind == "," and not self.in_arguments:
            following = (token[0] for token in self.tokens[self.index + 1 :])
            if next(kind for kind in following if kind in (*_SIGNS, ",", ";", "end")) in _SIGNS:
                self.skip(",", "&")
                return True
        return self.skip("&")

    def condition_first(self) -> Tree:
        condition = self.condition()
        self.skip("then", ":", ",")
        return ("if", self.sum(), condition, self.other_cases())

    def other_cases(self) -> Tree:
        if self.comes("elif", "if"):
            return self.further(self.condition_first)
        said_else = self.comes("else")
        self.skip(",", ";", ":", "and")
        if not said_else and self.kind in ("end", *_CLOSERS.values()):
            return UNDEFINED
        return self.further(self.cases)

    def further(self, read: Callable[[], Tree]) -> Tree:
        self.descend()
        tree = read()
        self.depth -= 1
        return tree

    def condition(self, left: Tree | None = None) -> Tree:
        # A comma ends a condition, even between digits.
        outer, self.in_arguments = self.in_arguments, self.in_arguments or left is None
        tree = self.comparisons(left)
        while self.kind == "and" and self.compares_next():
            self.take()
            tree = ("and", tree, self.comparisons())
        self.in_arguments = outer
        return ("or", tree, self.further(self.condition)) if self.skip("or") else tree

    def compares_next(self) -> bool:
        """Whether an `and` joins conditions, rather than cases as in `1 if z > 0 and 0 if ...`."""
        ends = (*_SIGNS, "if", "else", "end")
        return next(token[0] for token in self.tokens[self.index :] if token[0] in ends) in _SIGNS

    def comparisons(self, left: Tree | None = None) -> Tree:
        """`z > 0`, or a chain such as `0 < z ≤ 1`."""
        left = left or self.sum()
        if self.kind not in _SIGNS:
            return self.as_condition(left)
        tree: Tree = ()
        while (sign := self.kind) in _SIGNS:
            self.take()
            right = self.sum()
            link: Tree = ("and", ("≤", left, right), ("≤", right, left))
            if sign != "==":
                link = (sign, left, right) if sign in "<≤" else (_MIRRORED[sign], right, left)
            tree, left = ("and", tree, link) if tree else link, right
        return tree

    def indicator(self, condition: Tree, start: int) -> Tree:
        """The value of `[z > 0]`, which needs its brackets."""
        if not start or self.tokens[start - 1][0] not in _CLOSERS:
            self.fail("This is a condition, not a value. Write a if z > 0 else b.", start)
        tree: Tree = ("if", ONE, condition, ("number", "0"))
        if condition[0] == "<":
            tree = ("step", ("-", condition[2], condition[1]))
        elif condition[0] == "≤":
            tree = ("-", ONE, ("step", ("-", condition[1], condition[2])))
        self.conditions[id(tree)] = tree, condition
        return tree

    def as_condition(self, tree: Tree) -> Tree:
        """The condition within brackets that were first read as an indicator."""
        if id(tree) not in self.conditions:
            self.fail("A condition such as z > 0 is wanted before this.")
        return self.conditions[id(tree)][1]

    def selection(self) -> Tree:
        """NumPy's `where(z > 0, a, b)` and SymPy's `Piecewise((a, z > 0), (b, True))`."""
        is_where = self.kind == "where"
        self.take()
        self.expect("(")
        outer, self.in_arguments = self.in_arguments, True
        if is_where:
            condition = self.condition()
            self.expect(",", ";")
            value = self.cases()
            self.expect(",", ";")
            tree = ("if", value, condition, self.cases())
        else:
            tree = self.pieces()
        self.in_arguments = outer
        self.expect(")")
        return tree

    def pieces(self) -> Tree:
        self.expect("(")
        value = self.sum()
        self.expect(",")
        condition = None if self.skip("else") else self.condition()
        self.expect(")")
        if condition is None:
            return value
        return ("if", value, condition, self.further(self.pieces) if self.skip(",") else UNDEFINED)

    def expect(self, *kinds: str) -> None:
        if self.kind not in kinds:
            self.fail(f"“{kinds[0]}” should come next.")
        self.take()

    def sum(self) -> Tree:
        tree = self.product()
        while self.kind == "+" or self.kind == "-":
            operator = self.kind
            self.take()
            tree = (operator, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while True:
            kind = self.kind
            if kind == "*":
                self.take()
                tree = ("*", tree, self.signed())
            elif kind == "/":
                self.take()
                over_number = self.previous_operand_is_number()
                tree = ("/", tree, self.signed())
                # Everyone reads 1/2(a-y) as a half; 1/2x and y/a(1-a) divide opinion.
                coefficient = over_number and tree[2][0] == "number" and self.kind not in _NAMES
                if self.kind in _STARTS and self.touching and not coefficient:
                    self.fail("Is this under the fraction bar? Write a/(b*c) or (a/b)*c.")
            elif kind in _STARTS or (kind == "|" and not self.in_bars):
                if kind == "number" and self.previous == "number":
                    self.fail("Two numbers stand side by side with no sign between them.")
                tree = ("*", tree, self.power())
            else:
                return tree

    def previous_operand_is_number(self) -> bool:
        return self.tokens[self.index - 2][0] == "number"

    def signed(self) -> Tree:
        kind, word, _, _ = self.tokens[self.index]
        if kind in _NAMES or (kind == "number" and len(word) < 3):
            following = self.tokens[self.index + 1][0]
            if following in _ENDS_OPERAND:  # most operands, so they skip the descent
                self.index += 1
                self.kind = following
                return (kind, word)
        negative = False
        while self.kind == "-" or self.kind == "+":
            negative ^= self.kind == "-"
            self.take()
        tree = self.power()
        return ("neg", tree) if negative else tree

    def power(self) -> Tree:
        base = self.atom()
        if self.kind == "%":
            self.take()
            if self.kind == "number":
                self.fail("% means per cent here, not a remainder.")
            return ("/", base, ("number", "100"))
        if self.kind != "^":
            return base
        exponent = self.exponent()
        if base != _E:
            return ("^", base, exponent)
        runs_on = self.kind in _NAMES and self.touching and self.previous not in ")]}"
        if runs_on and self.tokens[self.index][1] != "e":
            self.fail("Is this in the exponent? Write e^(a*b) or (e^a)*b.")
        return ("exp", exponent)

    def exponent(self) -> Tree:
        self.take()
        return self.further(self.signed)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > self.max_depth:
            self.fail(f"Brackets, powers and functions may be nested at most {MAX_DEPTH} deep.")

    def atom(self) -> Tree:
        kind = self.kind
        if kind in _NAMES:
            return (kind, self.take())
        if kind == "number":
            return self.number()
        if kind in _CLOSERS:
            return self.bracket()[0]
        if kind == "function":
            return self.call()
        if kind in ("where", "piecewise"):
            return self.further(self.selection)
        if self.skip("undefined"):
            return UNDEFINED
        if kind == "|":
            return ("abs", self.bracket()[0])
        if kind == "fraction":
            top, bottom = self.take().split("⁄")
            return ("/", ("number", top), ("number", bottom))
        if kind == "frac":
            self.take()
            self.descend()
            tree = ("/", self.latex_argument(), self.latex_argument())
            self.depth -= 1
            return tree
        self.unexpected()

    def number(self) -> Tree:
        start = self.index
        digits = self.take()
        if self.kind == "," and self.touching and not self.in_arguments and digits.isdigit():
            kind, decimals, _, spaced = self.tokens[self.index + 1]
            if kind == "number" and not spaced and "." not in decimals:
                if _THOUSANDS.fullmatch(f"{digits},{decimals}"):
                    self.fail(
                        f"The comma could mark decimals or thousands. "
                        f"Write {digits}.{decimals} or {digits}{decimals}."
                    )
                self.take()
                digits += "." + self.take()
        if len(digits) > 2:
            power = digits.lower().partition("e")[2]
            if len(digits) > _MAX_DIGITS or abs(int(power or 0)) > 300:
                self.fail("This number is too large or too long.", start)
            if float(digits) > MAX_MAGNITUDE:
                self.fail(f"Numbers may be at most {MAX_MAGNITUDE:g}.", start)
        if self.kind == "fraction" and digits.isdigit():
            return ("+", ("number", digits), self.atom())
        return ("number", digits)

    def latex_argument(self) -> Tree:
        kind, digits, at, _ = self.tokens[self.index]
        if kind == "number" and len(digits) > 1 and digits.isdigit():  # \frac12
            self.tokens[self.index] = (kind, digits[1:], at + 1, False)
            return ("number", digits[0])
        return self.atom()

    def bracket(self, several: bool = False) -> list[Tree]:
        start, closer = self.index, _CLOSERS.get(self.kind, "|")
        self.take()
        self.descend()
        outer = self.in_bars, self.in_arguments
        self.in_bars = closer == "|"
        # Where semicolons part the arguments, commas are decimal commas.
        self.in_arguments = several and ";" not in self.text
        items = [self.sum() if several else self.cases()]
        while several and self.kind in ",;":
            self.take()
            items.append(self.sum())
        if len(items) > 2 and self.in_arguments:
            self.check_commas(start)
        if self.kind != closer:
            if self.kind == "end" or self.kind in _CLOSERS.values():
                self.fail(f"This bracket has no matching “{closer}”.", start)
            self.unexpected()
        self.take()
        self.in_bars, self.in_arguments = outer
        self.depth -= 1
        return items

    def check_commas(self, start: int) -> None:
        """`max(0, 0,5)` has two arguments or three."""
        inside = self.text[self.tokens[start][2] : self.tokens[self.index][2]]
        if ", " in inside and re.search(r"\d,\d", inside):
            self.fail("Is a comma here a decimal comma? Use a point, as in max(0, 0.5).", start)

    def call(self) -> Tree:
        start = self.index
        name = self.take()
        self.descend()
        power = None
        if self.kind == "^":
            power = self.exponent()
            if power == ("neg", ONE):
                if name not in _INVERTIBLE:
                    self.fail("Is this an inverse or a reciprocal? Write it out.", start)
                name, power = "a" + name, None
        elif name == "sqrt" and self.kind == "[" and self.text[self.tokens[start][2]] == "\\":
            name, power = "", ("/", ONE, self.bracket()[0])
        if self.kind in _CLOSERS:
            arguments = self.bracket(several=name in ("min", "max", "pow", "log"))
        else:
            arguments = [self.bare_argument(name)]
        self.depth -= 1
        tree = self.apply(name, arguments, start)
        return tree if power is None else ("^", tree, power)

    def bare_argument(self, name: str) -> Tree:
        """The argument in `ln 2x` or `√z`."""
        if self.kind not in _STARTS and self.kind not in "-|":
            self.fail(f"{name} needs an argument, as in {name}(x).")
        tree = self.signed()
        while name != "sqrt" and self.kind in _NAMES and self.touching:
            tree = ("*", tree, self.power())
        halved = self.kind == "/" and self.tokens[self.index + 1][0] == "number"
        if self.kind in _NAMES or (halved and self.touching and tree[0] != "number"):
            self.fail(f"Where does the argument of {name} end? Put it in brackets.")
        return tree

    def apply(self, name: str, arguments: list[Tree], start: int) -> Tree:
        first, *rest = arguments
        if name in ("min", "max"):
            if not rest:
                self.fail(f"{name} needs at least two arguments, as in {name}(0, x).", start)
            for other in rest:
                first = (name, first, other)
            return first
        if name == "pow":
            if len(rest) != 1:
                self.fail("pow needs two arguments, as in pow(x, 2).", start)
            return ("^", first, rest[0])
        if rest:
            self.fail("log takes one argument. For another base write ln(x)/ln(b).", start)
        if name in ("log2", "log10"):
            return ("/", ("ln", first), ("ln", ("number", name[3:])))
        if name in _RECIPROCALS:
            return ("/", ONE, (_RECIPROCALS[name], first))
        if name == "softplus":
            return ("ln", ("+", ONE, ("exp", first)))
        return ("ln" if name == "log" else name, first) if name else first
