"""Takes a formula's tree apart."""

from grader.answers.grammar import Tree


def names_in(tree: Tree) -> list[str]:
    """The variables that `tree` mentions, each once, in order."""
    if tree[0] == "variable":
        return [tree[1]]
    branches = [branch for branch in tree[1:] if isinstance(branch, tuple)]
    return list(dict.fromkeys(name for branch in branches for name in names_in(branch)))


def terms_of(tree: Tree) -> list[Tree]:
    """What `tree` adds up, signs aside."""
    if tree[0] in ("+", "-", "neg"):
        return [term for branch in tree[1:] for term in terms_of(branch)]
    return [tree]


def factors_of(tree: Tree) -> list[Tree]:
    """What `tree` multiplies or divides, signs aside."""
    if tree[0] in ("*", "/", "neg"):
        return [factor for branch in tree[1:] for factor in factors_of(branch)]
    return [tree]
