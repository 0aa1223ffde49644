"""Sets one paper for printing, and finds where its boxes came to lie."""

import base64
import hashlib
import zlib
from collections.abc import Mapping
from contextlib import closing
from importlib.metadata import version
from typing import Any

import numpy as np
import pypdfium2
import typst
from markupsafe import Markup

from grader.answers.kinds import Kind, Numeric
from grader.errors import InputError
from grader.exercise.model import Part
from grader.model.printed import Box, Layout
from grader.paper import marks
from grader.paper.boxes import Grid, grid_of
from grader.render.compiler import compile_typst, literal, query_typst
from grader.render.outline import outline
from grader.render.pages import environment, static_text
from grader.render.paper import Paper
from grader.render.pdf import TYPST

SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN = 46
GAP = 8
# A figure of more pixels than this could not be read in half of a page.
_WIDE = 560
# Stands in the source for the codes, which follow from the rest of it.
_CODES = "#let codes = ()"


class Draft:
    """A paper's source. Whatever could move a box gives it another `code`.

    So copies that were printed earlier can always be scanned. `whom` is "" if it is unnamed.
    """

    def __init__(self, paper: Paper, parts: Mapping[str, Part], whom: str, secret: str):
        self.size = SIZES[paper.heading.size]
        self.grids = {label: grid_of(part.kind) for label, part in parts.items()}
        widths = {label: self._width(part.kind, self.grids[label]) for label, part in parts.items()}
        template = environment(None, TYPST.text).get_template("pdf/exam.typ")
        body = template.render(
            paper=outline(paper, "sheet", TYPST),
            whom=whom,
            grids=self.grids,
            widths=widths,
            marks=marks,
            size=self.size,
            columns=1 if any(f.width > _WIDE for q in paper.questions for f in q.figures) else 2,
            margin=MARGIN,
            gap=GAP,
            value=lambda value: Markup(literal(value) if isinstance(value, str) else value),
        )
        self.source = f"{_CODES}\n{static_text('pdf/style.typ')!s}\n{body}"
        digest = hashlib.sha256(f"{secret}/{version('typst')}/{self.source}".encode()).digest()
        self.code = base64.b32encode(digest).decode()[: marks.CODE_LENGTH]

    def _width(self, kind: Kind, grid: Grid) -> int:
        """It must not follow from the key, whose length it would give away."""
        room = self.size[0] - 2 * MARGIN - 44 - 50 * bool(grid.rows)
        if grid.holds != "number":
            return int(room if grid.lines > 1 else room * 0.7)
        wanted = 56 if isinstance(kind, Numeric) and kind.whole else 80
        return int(min(wanted + 10 * (len(grid.names) == 1), (room + GAP) / grid.across - GAP))

    def set(self, name: str) -> tuple[bytes, Layout]:
        """The PDF, with an even number of pages, and its layout."""
        count = 8
        try:
            while (found := query_typst(self._source(name, count), "<place>"))[-1]["page"] > count:
                count = found[-1]["page"]
            data = compile_typst(self._source(name, count))
        except (typst.TypstError, RuntimeError) as error:
            raise InputError(f"Typst cannot set this paper: {error}") from None
        boxes = [self._box(place) for place in found if "label" in place]
        with closing(pypdfium2.PdfDocument(data)) as document:
            printed = {page: _print_mask(document[page - 1]) for page in {b.page for b in boxes}}
            return data, Layout(*self.size, len(document), boxes, printed)

    def _source(self, name: str, pages: int) -> str:
        codes = "".join(f"{literal(marks.code_svg(self.code, n + 1))}," for n in range(pages))
        return self.source.replace(
            _CODES, f"#let codes = ({codes})\n#let name = {literal(name)}", 1
        )

    def _box(self, place: dict[str, Any]) -> Box:
        label, entry, grid = place["label"], place["entry"], self.grids.get(place["label"])
        x, y, width, height = (round(place[side], 2) for side in ("x", "y", "width", "height"))
        if grid is None:
            return Box(label, entry, place["page"], x, y, width, height, "identity")
        return Box(label, entry, place["page"], x, y, width, height, grid.holds, grid.names[entry])


def _print_mask(page: pypdfium2.PdfPage) -> bytes:
    """A bit for each square point."""
    pixels = page.render(grayscale=True).to_numpy()
    return zlib.compress(np.packbits(pixels.reshape(pixels.shape[:2]) < 235, axis=1).tobytes())
