"""Simulated students and scanners, for the demo, the tests and the benchmarks."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFont

from grader.answers.unreadable import Unreadable
from grader.authoring.simulate import simulated_answers
from grader.model.printed import Box
from grader.paper.boxes import texts_from
from grader.paper.confirming import parts_of
from grader.paper.handwriting import Hand, Strokes, can_draw
from grader.paper.images import Grey
from grader.paper.printing import Printed
from grader.paper.submitting import variants_of
from grader.store.attachments import Printing
from grader.store.record import Record

_SCALE = 3


def answers_on(
    record: Record, printing: Printing, rng: random.Random, skill: float
) -> dict[str, str]:
    """A student's answers by label. One that would not fit its boxes is left blank."""
    answers = simulated_answers(record.own.exercise, variants_of(record, printing), rng, skill)
    for label, part in parts_of(record, printing).items():
        try:
            texts_from(part.kind, answers[label])
        except Unreadable:
            answers[label] = ""
    return answers


def box_texts(record: Record, printing: Printing, answers: Mapping[str, str]) -> dict[str, str]:
    """What goes in each box, for `answers` by label. A part that they leave out gets its key."""
    return {
        f"{label}.{entry}": text
        for label, part in parts_of(record, printing).items()
        for entry, text in enumerate(texts_from(part.kind, answers.get(label, part.answer)))
    }


def written_pages(
    file: Path,
    paper: Printed,
    texts: Mapping[str, str],
    rng: random.Random,
    hand: Callable[[str], Strokes] | None = None,
    every_page: bool = False,
) -> Iterator[Grey]:
    """The pages with boxes of a paper in `file`, with `texts`, by box ID, in pen or pencil."""
    hand, layout = hand or Hand(rng), paper.printing.layout
    shade = rng.choice((rng.randint(20, 70), rng.randint(100, 150)))
    height, nib = rng.uniform(12, 19), rng.uniform(0.8, 1.4)
    for number in range(1, layout.pages + 1) if every_page else sorted(layout.printed):
        with closing(pypdfium2.PdfDocument(file)) as document:
            pixels = document[paper.first + number - 2].render(_SCALE, grayscale=True).to_numpy()
            page = np.array(pixels.reshape(pixels.shape[:2]))
        ink = np.full_like(page, 255)
        for box in layout.boxes:
            if box.page == number and (text := texts.get(box.id)):
                if can_draw(text):
                    _write(ink, box, hand(text), height, nib, shade, rng)
                else:
                    _letter(ink, box, text, shade)
        yield np.asarray(cv2.multiply(page, ink, scale=1 / 255))


def _write(
    page: Grey, box: Box, strokes: Strokes, size: float, nib: float, shade: int, rng: random.Random
) -> None:
    points = np.concatenate(strokes)
    low, span = points.min(axis=0), np.maximum(np.ptp(points, axis=0), 1)
    room = np.array([box.width, box.height]) - (4 if box.holds == "tick" else 5)
    share = min(size * rng.uniform(0.9, 1.1) / 100, *(room / span))
    spare = np.array([box.width, box.height]) - span * share
    corner = np.array([box.x, box.y]) + spare * (rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.7))
    runs = [np.round(((run - low) * share + corner) * _SCALE * 16) for run in strokes]
    # A dot may be a single point, which would draw nothing.
    lines = [np.concatenate([run, run[-1:]]).astype(np.int32) for run in runs]
    cv2.polylines(page, lines, False, (shade,), max(2, round(nib * _SCALE) - 1), cv2.LINE_AA, 4)


def _letter(page: Grey, box: Box, text: str, shade: int) -> None:
    """The drawn hand has no letters, so they are set in type."""
    size = min(15, 1.7 * box.width / len(text)) * _SCALE
    left, top = round((box.x + 5) * _SCALE), round((box.y + 5) * _SCALE)
    inside = page[top:, left:][: round(20 * _SCALE), : round((box.width - 8) * _SCALE)]
    picture = Image.fromarray(inside)
    ImageDraw.Draw(picture).text((0, 0), text, shade, ImageFont.load_default(size))
    inside[:] = np.asarray(picture)


def scanned(page: Grey, rng: random.Random, dpi: int = 200, photo: bool = False) -> Grey:
    """Any way up and skewed. A photo is also curled, in perspective and partly in shadow."""
    noise = np.random.default_rng(rng.getrandbits(32))
    page = np.asarray(cv2.GaussianBlur(page, (0, 0), 0.4 * 72 * _SCALE / dpi))
    height, width = page.shape
    if photo:
        across, down = np.meshgrid(np.arange(width, dtype="f"), np.arange(height, dtype="f"))
        curl = rng.uniform(-3, 3) * _SCALE * np.sin(across[:1] * np.pi / width)
        page = np.asarray(cv2.remap(page, across, down + curl, cv2.INTER_LINEAR, None, 1))
    share = dpi / 72 / _SCALE
    frame = np.array([width, height]) * share * (1.2 if photo else 1)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    turn = np.radians(rng.uniform(-1, 1) * (4 if photo else 1.5))
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    corners: Any = square @ rotation * share * rng.choice((1, 0.94)) + frame / 2
    corners += noise.uniform(-0.035, 0.035, (4, 2)) * frame * photo
    flat = (square + np.array([width, height]) / 2).astype("f")
    mapping = cv2.getPerspectiveTransform(flat, corners.astype("f"))
    size, desk = (int(frame[0]), int(frame[1])), 90 if photo else 255
    seen: Any = cv2.warpPerspective(page, mapping, size, borderValue=(desk,)).astype("f") * 0.96
    if photo:
        across, down = np.meshgrid(np.linspace(-1, 1, 60), np.linspace(-1, 1, 80))
        edge = across * rng.uniform(-1, 1) + down * rng.uniform(-1, 1) + rng.uniform(-0.4, 0.4)
        light = (0.72 + 0.2 * np.tanh(12 * edge)) * (1 - 0.08 * (across**2 + down**2))
        seen = cv2.GaussianBlur(seen, (0, 0), 0.7) * cv2.resize(light.astype("f"), size)
    seen += noise.standard_normal(seen.shape, np.float32) * (4 if photo else 3)
    return np.ascontiguousarray(np.rot90(np.clip(seen, 0, 255).astype(np.uint8), rng.randrange(4)))


def feed(pages: Iterator[Grey], file: Path) -> None:
    """Writes a PDF of JPEGs, as a scanner with a feeder does."""
    for index, page in enumerate(pages):
        Image.fromarray(page).save(file, "PDF", append=index > 0, resolution=200, quality=70)
