"""How far apart two readings are."""


def edits_between(first: str, second: str) -> int:
    """The fewest characters to add, remove or change (Levenshtein)."""
    row = list(range(len(second) + 1))
    for done, char in enumerate(first, 1):
        above, row = row, [done]
        for index, other in enumerate(second):
            changed = above[index] + (0 if char == other else 1)
            row.append(min(changed, above[index + 1] + 1, row[index] + 1))
    return row[-1]
