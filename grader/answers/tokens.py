"""Cuts an expression into tokens, splitting runs such as `wx` into known names."""

import re
import unicodedata
from functools import lru_cache

from grader.answers.spelling import FRACTIONS, GREEK, SUPERSCRIPTS, bare_name
from grader.answers.unreadable import MAX_TOKENS, Unreadable

# Type, text, position, and whether a space comes before it. A symbol is its own type.
Token = tuple[str, str, int, bool]

_CIRCULAR = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
FUNCTIONS = {
    **{name: name for name in _CIRCULAR},
    **{prefix + name: "a" + name for name in _CIRCULAR for prefix in ("a", "arc")},
    **{"ar" + name: "a" + name for name in _CIRCULAR[3:]},
    **{name: name for name in ("sec", "csc", "cot", "sech", "csch", "coth", "log2", "log10")},
    **{name: name for name in ("exp", "ln", "log", "sqrt", "abs", "min", "max", "pow")},
    **{name: name for name in ("sigmoid", "relu", "step", "sign", "softplus")},
    **dict.fromkeys(("sigma", "logistic", "expit", "sigm", "sig"), "sigmoid"),
    **{"heaviside": "step", "sgn": "sign", "maximum": "max", "minimum": "min", "loge": "ln"},
    **{"power": "pow", "fabs": "abs", "cosec": "csc"},
}
_COMMANDS = {
    **dict.fromkeys(("cdot", "times", "ast"), "*"),
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac"), "frac"),
    **{"div": "/", "vert": "|", "mid": "|", "gt": ">", "lt": "<"},
    **{"ge": ">", "geq": ">", "le": "<", "leq": "<"},
}
_SYMBOLS = {
    **{symbol: symbol for symbol in "+-*/^()[]{}|,;%<>"},
    **{"**": "^", ".*": "*", "./": "/", ".^": "^", "\\{": "{", "\\}": "}", "\\%": "%"},
    **{">=": ">", "<=": "<", "≥": ">", "≤": "<", "{,}": ","},
}
_LETTER = "A-Za-z" + "".join(GREEK)
_TOKEN = re.compile(
    rf"""(\s*)(?:
      ((?:\d+(?:\.(?![*/^])\d*)?|\.\d+)(?:[eE][+-]?\d+)?)
    | (?:(?:np|numpy|math|torch)\.)?([{_LETTER}](?:[{_LETTER}\d]|_\{{[\w, ]*\}}|_)*)
    | (\\left\s*\||\\lvert)
    | (\\right\s*\||\\rvert)
    | (\\[,;:!\ ()\[\]]|[$~]|\\(?:q?quad|left|right|[bB]igg?[lr]?|displaystyle)(?![a-z]))
    | \\(?:operatorname|math(?:rm|it|bf|sf)|text(?:rm|it)?)\s*\{{\s*(\w+)\s*\}}
    | \\([A-Za-z]+)((?:_\{{[\w, ]*\}}|_\w|_)?)
    | ([{SUPERSCRIPTS}]+)
    | (\*\*|\.[*/^]|\\[{{}}%]|[<>]=|\{{,\}}|\S)
    )""",
    re.VERBOSE,
)
_DERIVATIVE = re.compile(
    r"[∂∇']|\\partial|\\nabla|\b(?:diff|Derivative|grad)\b|d\w*\s*(/|\}\{)\s*d"
)
_MAX_WORD = 60


class Vocabulary:
    """The names that an answer may use."""

    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables = variables
        self.exact = {"e": ("constant", "e"), "pi": ("constant", "pi")}
        self.exact |= {bare_name(name): ("variable", name) for name in variables}
        # Phones capitalise; that is harmless unless two variables differ only by case.
        self.any_case = {name: ("function", meaning) for name, meaning in FUNCTIONS.items()}
        lowered = [bare_name(name).lower() for name in variables]
        for low, name in zip(lowered, variables, strict=True):
            if lowered.count(low) == 1 and low != "e":
                self.any_case[low] = ("variable", name)
        if not variables:
            self.any_case["x"] = ("*", "*")

    def split(self, word: str) -> list[tuple[str, str]] | None:
        """The known names that make up `word`, preferring long ones."""
        if whole := self.exact.get(word) or self.any_case.get(word.lower()):
            return [whole]
        if word in GREEK.values() or len(word) > _MAX_WORD:
            return None
        endings: dict[int, list[tuple[str, str]]] = {len(word): []}
        for start in reversed(range(len(word))):
            for end in endings:
                piece = word[start:end]
                name = self.exact.get(piece) or self.any_case.get(piece.lower())
                if not name and piece.isdigit() and not self.variables:
                    name = ("number", piece)
                if name:
                    endings[start] = [name, *endings[end]]
                    break
        return endings.get(0)


vocabulary = lru_cache(maxsize=512)(Vocabulary)


def tokenize(text: str, names: Vocabulary, limit: int = MAX_TOKENS) -> list[Token]:
    tokens: list[Token] = []
    gap = False
    for match in _TOKEN.finditer(text):
        space, number, word, opens, closes, blank, upright, command, index, raised, symbol = (
            match.groups()
        )
        at = match.end(1)
        gap = gap or bool(space)
        if symbol in _SYMBOLS:
            tokens.append((_SYMBOLS[symbol], symbol, at, gap))
        elif number:
            tokens.append(("number", number, at, gap))
        elif word in names.exact:
            tokens.append((*names.exact[word], at, gap))
        elif blank:
            gap = gap or blank[1:2] in ",;: q"
            continue
        elif command in _COMMANDS and not index:
            tokens.append((_COMMANDS[command], command, at, gap))
        elif word or upright or command:
            for kind, name in _names(word or upright or command + index, names, text, at):
                tokens.append((kind, name, at, gap))
                gap = False
        elif opens:
            tokens += [("function", "abs", at, gap), ("(", "|", at, False)]
        elif closes:
            tokens.append((")", "|", at, gap))
        elif raised:
            power = unicodedata.normalize("NFKC", raised).replace("−", "-")
            inner = [(kind, name, at, False) for kind, name, _, _ in tokenize(power, names)[:-1]]
            tokens += [("^", "^", at, gap), ("{", "", at, False), *inner, ("}", "", at, False)]
        elif symbol == "√":
            tokens.append(("function", "sqrt", at, gap))
        elif symbol in FRACTIONS:
            tokens.append(("fraction", unicodedata.normalize("NFKC", symbol), at, gap))
        else:
            raise _refusal(f"“{symbol}” has no meaning here.", text, at)
        gap = False
        if len(tokens) > limit:
            raise Unreadable(f"An expression may have at most {MAX_TOKENS} symbols.", text, at)
    tokens.append(("end", "", len(text), False))
    return tokens


def _names(word: str, names: Vocabulary, text: str, at: int) -> list[tuple[str, str]]:
    pieces = names.split(bare_name(word))
    if pieces is None:
        allowed = f"The variables are {', '.join(names.variables)}."
        remedy = allowed if names.variables else "A number is wanted."
        raise _refusal(f"“{word[:_MAX_WORD]}” is not known here. {remedy}", text, at)
    if "a" in names.variables and word[1:] in _CIRCULAR and word[0] == "a":
        raise Unreadable(f"Write a*{word[1:]} or arc{word[1:]}, whichever you mean.", text, at)
    return pieces


def _refusal(reason: str, text: str, at: int) -> Unreadable:
    if _DERIVATIVE.search(text, max(0, at - 20), at + 20):
        reason += " A derivative has to be worked out, not just written down."
    return Unreadable(reason, text, at)
