"""The wording of a plain question. It is Markdown as it stands, and never a template."""

from string import ascii_uppercase

from grader.exercise.model import Variant
from grader.exercise.plain import Plain, PlainExercise
from grader.figures.canvas import Figure
from grader.render.pictures import images_in, with_figures


def plain_wording(
    exercise: PlainExercise, variant: Variant, figures: list[Figure]
) -> tuple[str, str]:
    """The prompt and the solution."""
    plain = exercise.plain
    options = [plain.texts[place] for place in variant.givens["order"]]
    lettered = [f"**{a}.** {text}" for a, text in zip(ascii_uppercase, options, strict=False)]
    rubric = "\n".join(f"{n}. {item}" for n, item in enumerate(plain.rubric, 1))
    solution = [plain.solution, f"A full answer says:\n\n{rubric}" if rubric else ""]

    def joined(blocks: list[str]) -> str:
        folder = exercise.path.parent
        return "\n\n".join(with_figures(block, folder, figures).strip() for block in blocks).strip()

    return joined([plain.text, *lettered]), joined(solution)


def image_paths(plain: Plain) -> list[str]:
    blocks = [plain.text, *plain.texts, plain.solution, *plain.rubric]
    return [image.path for block in blocks for image in images_in(block)]
