"""Shadowrun's two condition monitors."""

from cogs.views.pictures.canvas import FAINT, INK, Canvas
from rules.game import Gauge, Health
from rules.shadowrun.gear import LEVELS
from rules.shadowrun.stages import BOXES

_WIDTH, _HEIGHT, _BOX, _ROW = 600, 330, 56, 135
_MARGIN = 20


def draw_tracks(health: Health) -> bytes:
    canvas = Canvas(_WIDTH, _HEIGHT)
    for row, gauge in enumerate(health.gauges):
        top = 52 + row * _ROW
        over = gauge.damage - gauge.capacity
        canvas.text(_MARGIN, top - 24, f"{gauge.name.capitalize()} {gauge.damage}/{gauge.capacity}", 26)
        canvas.text(_WIDTH - _MARGIN, top - 24, gauge.level + (f", {over} over" if over > 0 else ""), 22, "rm", FAINT)
        for box in range(1, gauge.capacity + 1):
            left = _MARGIN + (box - 1) * _BOX
            severity = _severity(box, gauge)
            canvas.shape((left, top, left + _BOX - 5, top + _BOX - 5), 6, severity)
            if severity:
                canvas.line(left + 8, top + 8, left + _BOX - 13, top + _BOX - 13, color=INK, width=5)
                canvas.line(left + 8, top + _BOX - 13, left + _BOX - 13, top + 8, color=INK, width=5)
            if box in BOXES:
                canvas.text(left + _BOX // 2 - 2, top + _BOX + 12, LEVELS[BOXES.index(box)], 22, "mm")
    canvas.shield(_MARGIN + 16, _HEIGHT - 32, health.gauges[0].armor)
    canvas.text(_MARGIN + 42, _HEIGHT - 32, "Impact armor", 21)
    return canvas.png()


def sketch_tracks(canvas: Canvas, x: int, y: int, health: Health) -> None:
    for row, gauge in enumerate(health.gauges):
        top = y + 28 + row * 96
        canvas.text(x, top - 15, f"{gauge.name.capitalize()} {gauge.damage}", 21, "mm")
        for box in range(gauge.capacity):
            left, upper = x - 78 + box % 5 * 32, top + box // 5 * 32
            canvas.shape((left, upper, left + 28, upper + 28), 4, _severity(box + 1, gauge))


def _severity(box: int, gauge: Gauge) -> int:
    return sum(box >= threshold for threshold in BOXES) if box <= gauge.damage else 0
