"""Cuts boxes out of stored pages, for a person to read."""

import io
from collections.abc import Sequence

from grader.model.printed import OUTSIDE, Box
from grader.paper.scanning import check_extra
from grader.store.attachments import Printing
from grader.store.record import Record

# In points, across and down. A tick needs its option beside it.
_MARGIN, _WIDE_MARGIN = (10, 8), (70, 36)
# The student's name is printed above this.
_HEADER = 66


def crops_of(record: Record, printing: Printing, boxes: Sequence[Box]) -> dict[str, list[bytes]]:
    """JPEGs by box ID: one for each scan of its page. No answer's crop shows a name."""
    crops: dict[str, list[bytes]] = {box.id: [] for box in boxes}
    for scan in record.printings.scans(printing.name):
        if wanted := [box for box in boxes if box.page == scan.page]:
            check_extra()
            from PIL import Image, ImageDraw

            page = Image.open(io.BytesIO(record.printings.image(scan))).convert("RGB")
            scale = page.width / printing.layout.width
            names = [b for b in printing.layout.boxes if b.holds == "identity"]
            hidden = max([_HEADER] + [b.y + b.height + 6 for b in names if b.page == scan.page])
            for box in wanted:
                is_wide = box.holds == "tick" or scan.sights[box.id].doubt == OUTSIDE
                dx, dy = _WIDE_MARGIN if is_wide else _MARGIN
                top = box.y - dy if box.holds == "identity" else max(box.y - dy, hidden)
                left, right = max(box.x - dx, 0), min(box.x + box.width + dx, printing.layout.width)
                area = left * scale, top * scale, right * scale, (box.y + box.height + dy) * scale
                crop, data = page.crop(area), io.BytesIO()
                if is_wide:
                    x, y = (box.x - left - 3) * scale, (box.y - top - 3) * scale
                    frame = x, y, x + (box.width + 6) * scale, y + (box.height + 6) * scale
                    ImageDraw.Draw(crop).rectangle(frame, outline="#2250a8", width=2)
                crop.save(data, "JPEG", quality=80)
                crops[box.id].append(data.getvalue())
    return crops
