"""How a party's chance falls as more enemies come."""

from math import ceil
from typing import NamedTuple

from cogs.views.pictures.canvas import FAINT, PAPER, Canvas
from rules.forecast.tally import Share

_WIDTH, _HEIGHT = 600, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 580, 62, 262
_INSET = 24
_MOST_LABELS = 12
_GRID = "#d9d6cc"


class Curve(NamedTuple):
    label: str
    chances: list[Share]  # against 1, 2, 3…


# The first has solid dots and the second hollow ones, so that nothing rests on color.
_STYLES = (("#1f4e8c", "#1f4e8c"), ("#c2500f", PAPER))


def draw_chances(curves: list[Curve], even: int) -> bytes:
    canvas, counts = Canvas(_WIDTH, _HEIGHT), len(curves[0].chances)

    def x(count: int) -> int:
        along = (count - 1) / (counts - 1) if counts > 1 else 0.5
        return round(_LEFT + _INSET + along * (_RIGHT - _LEFT - 2 * _INSET))

    def y(percent: int) -> int:
        return _BOTTOM - min(100, max(0, percent)) * (_BOTTOM - _TOP) // 100

    canvas.line(x(even), _TOP, x(even), _BOTTOM, color="#fff1b8", width=min(36, (_RIGHT - _LEFT) // counts))
    for percent in range(0, 101, 25):
        canvas.line(_LEFT, y(percent), _RIGHT, y(percent), color=FAINT if percent in (0, 50) else _GRID)
        canvas.text(_LEFT - 10, y(percent), f"{percent}%", 22, "rm", FAINT)
    step = ceil(counts / _MOST_LABELS)
    for count in range((even - 1) % step + 1, counts + 1, step):
        canvas.text(x(count), _BOTTOM + 22, str(count), 24, "mm")
    canvas.text((_LEFT + _RIGHT) // 2, _HEIGHT - 26, "How many come", 22, "mm", FAINT)
    radius = 7 if counts <= 2 * _MOST_LABELS else 4
    for place, (label, chances) in reversed(list(enumerate(curves))):
        color, fill = _STYLES[place]
        points = [(x(count), y(chance.percent)) for count, chance in enumerate(chances, 1)]
        canvas.line(*points[0], *(each for point in points for each in point), color=color, width=3)
        for (across, down), chance in zip(points, chances, strict=True):
            low, high = y(chance.percent - chance.margin), y(chance.percent + chance.margin)
            canvas.line(across, low, across, high, color=color, width=2)
            canvas.dot(across, down, radius, color, fill)
        canvas.dot(_LEFT + 8 + 240 * place, 28, 7, color, fill)
        canvas.text(_LEFT + 24 + 240 * place, 28, label, 24, color=color)
    return canvas.png()
