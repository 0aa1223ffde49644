"""The choices that courses disagree on, and what an answer under another choice is called."""

from collections.abc import Mapping

from grader.errors import InputError, suggest

Value = bool | int | str
Conventions = Mapping[str, Value]

# For each value: the mistake's name, and its feedback, when the sheet asked for another value.
# The first value of each convention is the default.
CONVENTIONS: dict[str, dict[Value, tuple[str, str]]] = {
    "kernel_flip": {
        True: ("flipped", "You flipped the kernel. This question slides it as it is written."),
        False: ("unflipped", "You slid the kernel as it is written. This question flips it first."),
    },
    "loss": {
        "sum": ("sum-loss", "You used the plain sum of squares. Check the factor in this loss."),
        "half": ("half-loss", "You used a loss with a factor ½. Check how this loss is defined."),
        "mean": ("mean-loss", "You averaged over the outputs. Check how this loss is defined."),
    },
    "sweep": {
        "in-place": (
            "in-place",
            "You used values from this same sweep. Here every update reads the previous sweep.",
        ),
        "synchronous": (
            "synchronous",
            "You used only the previous sweep's values. Here each new value is used at once.",
        ),
    },
    "labels": {
        "01": ("labels-01", "You used the rule for labels 0 and 1. Here the labels are ±1."),
        "pm1": ("labels-pm1", "You used the rule for labels ±1. Here the labels are 0 and 1."),
    },
    "step_at_zero": {
        1: ("fires-at-zero", "You let the unit fire at z = 0. Here it needs z above 0."),
        0: ("silent-at-zero", "You kept the unit off at z = 0. Here it fires at z = 0 too."),
    },
    "relu_slope_at_zero": {
        0: ("relu-slope-0", "You took ReLU's slope at 0 as 0. Here it counts as 1."),
        1: ("relu-slope-1", "You took ReLU's slope at 0 as 1. Here it counts as 0."),
    },
    "reward": {
        "action": ("action-reward", "You paid rewards for actions. Check when they are paid here."),
        "state": ("state-reward", "You paid rewards for states. Check when they are paid here."),
        "transition": (
            "transition-reward",
            "You paid rewards on arrival. Check when they are paid here.",
        ),
    },
}

PRESETS: dict[str, Conventions] = {
    "cs540": {},
    "deep-learning": {
        "kernel_flip": False,
        "loss": "half",
        "sweep": "synchronous",
        "reward": "transition",
    },
}


def resolve_conventions(
    preset: str = "cs540", changes: Mapping[str, object] | None = None
) -> dict[str, Value]:
    """Every convention's value: the preset's, with `changes` on top."""
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset}; {suggest(preset, PRESETS)}")
    chosen = {name: next(iter(values)) for name, values in CONVENTIONS.items()} | {
        **PRESETS[preset]
    }
    for name, value in (changes or {}).items():
        if name not in CONVENTIONS:
            raise InputError(f"There is no convention {name}; {suggest(name, CONVENTIONS)}")
        known = {str(option).lower(): option for option in CONVENTIONS[name]}
        text = str(value).lower()
        if text not in known:
            raise InputError(f"The convention {name} cannot be {text}; {suggest(text, known)}")
        chosen[name] = known[text]
    return chosen
