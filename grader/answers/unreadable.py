"""The error that a student reads, and the limits on what is read at all."""

MAX_ANSWER_LENGTH = 10_000
MAX_TOKENS = 500
MAX_DEPTH = 30
MAX_MAGNITUDE = 1e100

_CONTEXT = 20


class Unreadable(ValueError):
    """An answer has no reading, or more than one. The message points at the spot with ▸."""

    def __init__(self, reason: str, text: str = "", position: int | None = None) -> None:
        self.reason = reason
        self.position = position
        if position is not None:
            before = "…" * (position > _CONTEXT) + text[max(0, position - _CONTEXT) : position]
            after = text[position : position + _CONTEXT] + "…" * (len(text) > position + _CONTEXT)
            reason = f"{reason} At: {' '.join(f'{before}▸{after}'.split())}"
        super().__init__(reason)


class WrongSize(Unreadable):
    """Readable numbers, but too many or too few. They may still be a named mistake."""

    def __init__(self, reason: str, entries: tuple[float, ...]) -> None:
        super().__init__(reason)
        self.entries = entries


def check_length(text: str) -> None:
    if len(text) > MAX_ANSWER_LENGTH:
        raise Unreadable(f"An answer may have at most {MAX_ANSWER_LENGTH:,} characters.")
