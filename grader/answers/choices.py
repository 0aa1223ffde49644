"""Reads named options: one, several, or an action for each state."""

import re
from collections.abc import Mapping, Sequence

from grader.answers import labelled, lists
from grader.answers.letters import read_letters
from grader.answers.respellings import same_for_all
from grader.answers.spelling import final_value
from grader.answers.unreadable import Unreadable
from grader.answers.vocabulary import SAME_OPTION, is_known

# Each option, under the letter that is printed beside it.
Letters = Mapping[str, str]
_UNLETTERED: Letters = {}

_ALTERNATIVES = re.compile(r"/|\||&|(?<=\w) ?\+ ?(?=[^\W\d])|\b(?:or|and)\b")
_LIST = re.compile(r"[,;\n\t]")
_WORDS = re.compile(r"[,;\s]+")
_FILLERS = ("only", "just", "both", "alone", "go", "take")
_ALL = re.compile(
    r"(?:all|both|every(?:thing| one))(?: (?:of )?(?:them|these|the above|two|three|four|five))?"
    r"(?:,? (?:except(?: for)?|but|apart from) (.+))?",
    re.IGNORECASE,
)
_BUT_NOT = re.compile(r",? (?:but not|not|\(not) ([^()]{1,200})\)?$")
_VERDICT = re.compile(r"\b(\w{1,40})(?: ?[:=-])? ?\b(yes|no|true|false)\b[,;\s]*", re.IGNORECASE)
_ASIDE = re.compile(r" \((?:tie|-?\d*\.\d+|-?\d\d+)\)")
_CLAIM = re.compile(r" (?:is|are|can)\b([a-z -]{0,60})$")
_SENTENCE = re.compile(r"(yes|no)[,.:!]? +(?:it|they|there|this|the)\b(.{0,80})", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not?|none|never|cannot)\b|n't\b", re.IGNORECASE)
_REVERSAL = re.compile(r"\b(?:no|never|in|un|im|wrong|false|or|and|but|so|except)")
_HEDGE = re.compile(r"\b(?:yes|or|but|if|unless|except|only|maybe|depends)\b", re.IGNORECASE)
NONE = re.compile(
    r"(?:(?:none|neither)(?: of (?:them|these|the above))?(?: exists?| is| are| can)?|nothing|"
    r"impossible|not possible|no|(?:there is )?no (?:such \w+|solution)(?: exists)?|"
    r"not (?:linearly )?separable|n/?a|∅|\{ ?\}|\[ ?\])\.?",
    re.IGNORECASE,
)


def read_option(
    text: str, options: Sequence[str], words: Sequence[str] = (), letters: Letters = _UNLETTERED
) -> str:
    if text in options:
        return text
    for spelling in (text, _without_fillers(text, options, words, letters), _yes_or_no(text)):
        word = labelled.name_key(spelling).strip(".$\ufe0f")
        found = [option for option in options if labelled.name_key(option) == word]
        if not found and word.upper() in letters:
            return letters[word.upper()]
        group = next((group for group in SAME_OPTION if word in group), ())
        found = found or [option for option in options if option.casefold() in group]
        if not found and len(word) == 1 and word.isalpha():  # U for up, or N for north
            found = [option for option in options if option[0].casefold() == word]
            groups = [group for group in SAME_OPTION if word in (group[0][0], group[1][0])]
            found = found or [o for o in options if any(o.casefold() in g for g in groups)]
        if len(found) == 1:
            return found[0]
    raise Unreadable(f"“{text[:40]}” is not one of: {'; '.join(options)}.")


def _without_fillers(
    text: str, options: Sequence[str], words: Sequence[str], letters: Letters
) -> str:
    """`only function B` is `B`."""
    offered = " ".join([*options, *letters]).lower().split()

    def is_filler(word: str) -> bool:
        word = word.lower()
        return word not in offered and (
            word in _FILLERS or (word != "all" and is_known(word, words))
        )

    return " ".join(word for word in text.split(" ") if not is_filler(word))


def _yes_or_no(text: str) -> str:
    """The first word of `Yes, it is` or `No, they are not`, where the rest says the same."""
    said = _SENTENCE.fullmatch(text)
    if said and not _HEDGE.search(said[2]):
        denies = bool(_DENIAL.search(said[2]))
        if denies == (said[1].lower() == "no"):
            return said[1]
    return text


def read_all_that_apply(
    text: str, options: Sequence[str], words: Sequence[str], letters: Letters
) -> tuple[str, ...]:
    if text in options:
        return (text,)
    if NONE.fullmatch(text):
        return ()
    every = _ALL.fullmatch(text.rstrip("."))
    if every and (len(options) == 2 or not text.lower().startswith("both")):
        left_out = read_options(every[1], options, words, letters) if every[1] else ()
        return tuple(option for option in options if option not in left_out)
    if text and not _VERDICT.sub("", text):  # A yes, B no
        said = {
            read_option(name, options, (), letters): verdict
            for name, verdict in _VERDICT.findall(text)
        }
        return tuple(name for name, verdict in said.items() if verdict.lower() in ("yes", "true"))
    text = final_value(text)
    if denied := _BUT_NOT.search(text):
        chosen = read_options(text[: denied.start()], options, words, letters)
        if not set(chosen) & set(read_options(denied[1], options, words, letters)):
            return chosen
    claim = _CLAIM.search(text)  # A and C are separable
    if claim and not any(" " in option for option in options) and not _REVERSAL.search(claim[1]):
        text = text[: claim.start()]
    return read_options(text, options, words, letters)


def read_options(
    text: str, options: Sequence[str], words: Sequence[str] = (), letters: Letters = _UNLETTERED
) -> tuple[str, ...]:
    """One option or several, in the order of `options`."""
    if text not in options and (named := read_letters(text, letters)):
        return tuple(option for option in options if option in named)
    try:
        return (read_option(text, options, words, letters),)
    except Unreadable:
        text = _without_fillers(_ASIDE.sub("", text), options, words, letters)
    text = _ALTERNATIVES.sub(",", text)
    if all(len(option) == 1 for option in options):
        text = re.sub(r"[()\[\]{}]", " ", text)
        if text.isalpha() and set(text.casefold()) <= set("".join(options).casefold()):
            text = " ".join(text)
    spaced = any(" " in option for option in options)
    typed = lists.cut(lists.unwrap(text), _LIST if spaced else _WORDS)
    chosen = {read_option(word, options, words, letters) for word in dict.fromkeys(typed)}
    if not chosen:
        raise Unreadable(f"Choose from: {'; '.join(options)}.")
    return tuple(option for option in options if option in chosen)


def read_policy(
    text: str, states: Sequence[str], actions: Sequence[str]
) -> tuple[tuple[str, ...], ...]:
    if lists.has_far_more(text, len(states)):
        raise Unreadable(f"{len(states)} actions are wanted, and this has far more.")
    text = lists.unwrap(labelled.without_title(text.replace("$", ""), states))
    text = text.replace("\ufe0f", "")  # phones add this to an arrow
    if action := same_for_all(text):
        text = ", ".join([action] * len(states))
    named = "|".join(map(re.escape, states))
    text = re.sub(rf",? and (?=(?:\S{{1,9}}\()?(?:{named})\b)", ", ", text)
    if not labelled.has_labels(text):
        text = re.sub(rf"(?<!\w)({named}) ?[→-] ?(?=[^\W\d]{{2}})", r"\1: ", text, flags=re.I)
        text = _states_first(text, named)
    if labelled.has_labels(text):
        cells = labelled.in_order(list(labelled.assigned(text)), states, spare=True)
    else:
        cells = _unlabelled(text, states)
    if all(map(lists.is_gap, cells)):
        raise Unreadable(f"{len(states)} actions are wanted, and none is filled in.")
    return tuple(
        (lists.GAP,) if lists.is_gap(cell) and cell not in actions else read_options(cell, actions)
        for cell in cells
    )


def _states_first(text: str, named: str) -> str:
    """`up in A, B` as `A: up, B: up`. `named` is a pattern for any state."""
    state = rf"(?:{named})(?!\w)"
    further = rf", ?{state}(?= ?(?:[,;\n]|and |$))"
    return re.sub(
        rf"(?i)(?:( and )|\b)(\w{{2,30}}) (?:in|at|for) ({state}(?:{further})*)",
        lambda said: (
            (", " if said[1] else "")
            + ", ".join(f"{name}: {said[2]}" for name in re.findall(f"(?i){state}", said[3]))
        ),
        text,
    )


def _unlabelled(text: str, states: Sequence[str]) -> list[str]:
    text = re.sub(r" ?(?:/|\bor\b) ?", "/", text)
    for separator in (_LIST, _WORDS):
        cells = lists.cut(text, separator)
        if len(cells) == len(states):
            try:  # `A up, B left`
                named = [cell.rpartition(" ") for cell in cells]
                return _by_state([(s.rstrip("→- "), a) for s, _, a in named], states)
            except Unreadable:
                return cells
    if len(cells) == 2 * len(states):
        return _by_state(list(zip(cells[::2], cells[1::2], strict=True)), states)
    if len(cells) == 1 and len(text) == len(states) and (text.isupper() or not text.isalpha()):
        return list(text)  # `↑→→` or `URR`
    if len(cells := lists.cut(lists.with_gaps(text), _LIST)) == len(states):
        return cells
    raise Unreadable(f"{len(states)} actions are wanted, one for each of: {'; '.join(states)}.")


def _by_state(pairs: Sequence[tuple[str, str]], states: Sequence[str]) -> list[str]:
    return labelled.in_order([labelled.Item((state,), action) for state, action in pairs], states)
