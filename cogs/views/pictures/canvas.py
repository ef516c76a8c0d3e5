"""What the pictures share: an opaque panel that reads on any theme, and a pattern for each severity."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

Box = tuple[int, int, int, int]

PAPER, INK, FAINT = "#f7f5ef", "#1e1f22", "#5c5e66"
# From unhurt to the worst. The hatching gets denser too, so that nothing rests on color.
_FILLS = ("#ffffff", "#fff1b8", "#ffc266", "#f2794d", "#8f1d21")
_HATCH_GAPS = (0, 22, 12, 12, 0)
_CROSSED_FROM = 3
_SCALE = 2  # drawn large and reduced, for smooth edges


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _SCALE, height * _SCALE), PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._fonts: dict[int, ImageFont.FreeTypeFont | ImageFont.ImageFont] = {}
        self._draw.rectangle(_scaled((0, 0, width - 1, height - 1)), outline=FAINT, width=_SCALE)

    def text(self, x: int, y: int, text: str, size: int, anchor: str = "lm", color: str = INK) -> None:
        if size not in self._fonts:
            self._fonts[size] = ImageFont.load_default(size * _SCALE)  # the font that comes inside Pillow
        self._draw.text((x * _SCALE, y * _SCALE), text, fill=color, font=self._fonts[size], anchor=anchor)

    def line(self, *points: int, color: str = FAINT, width: int = 1) -> None:
        self._draw.line([point * _SCALE for point in points], fill=color, width=width * _SCALE)

    def dot(self, x: int, y: int, radius: int, color: str, fill: str) -> None:
        self._draw.circle((x * _SCALE, y * _SCALE), radius * _SCALE, fill, color, 2 * _SCALE)

    def shape(self, box: Box, radius: int, severity: int) -> None:
        left, top, right, bottom = _scaled(box)
        width, height = right - left, bottom - top
        patch = Image.new("RGB", (width, height), _FILLS[severity])
        hatching = ImageDraw.Draw(patch)
        if gap := _HATCH_GAPS[severity] * _SCALE:
            for x in range(-height, width, gap):
                hatching.line((x, height, x + height, 0), fill=INK, width=_SCALE)
                if severity >= _CROSSED_FROM:
                    hatching.line((x, 0, x + height, height), fill=INK, width=_SCALE)
        mask = Image.new("L", patch.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, width, height), radius * _SCALE, fill=255)
        self._image.paste(patch, (left, top), mask)
        self._draw.rounded_rectangle((left, top, right, bottom), radius * _SCALE, outline=INK, width=2 * _SCALE)

    def shield(self, x: int, y: int, value: int | str) -> None:
        outline = ((-16, -17), (16, -17), (16, 7), (0, 20), (-16, 7))
        self._draw.polygon(
            [((x + dx) * _SCALE, (y + dy) * _SCALE) for dx, dy in outline], "#1f4e8c", "white", _SCALE * 2
        )
        self.text(x, y - 2, str(value), 20 if len(str(value)) < 3 else 14, "mm", "white")

    def legend(self, y: int, levels: Sequence[str], step: int) -> None:
        for severity, level in enumerate(levels[1:], 1):
            x = 20 + (severity - 1) * step
            self.shape((x, y - 13, x + 26, y + 13), 4, severity)
            self.text(x + 33, y, level, 19)

    def png(self) -> bytes:
        output = io.BytesIO()
        output.name = "picture.png"  # told the format instead, Pillow would load its code for five
        self._image.reduce(_SCALE).save(output)
        return output.getvalue()


def _scaled(box: Box) -> Box:
    return box[0] * _SCALE, box[1] * _SCALE, box[2] * _SCALE, box[3] * _SCALE
