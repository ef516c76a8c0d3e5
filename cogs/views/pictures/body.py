"""Twilight's hit locations, on a body seen from the front."""

from cogs.views.pictures.canvas import FAINT, Box, Canvas
from rules.game import Health
from rules.twilight.wounds import LEVELS

_WIDTH, _HEIGHT = 600, 520
_LEFT, _RIGHT = 170, 430
_SKETCH = 0.43  # of the full size
# Each part's outline and corner radius, and where its label goes. The fighter's right is on our left.
_PARTS: dict[str, tuple[Box, int, int, int]] = {
    "head": ((265, 20, 335, 96), 35, _LEFT, 50),
    "chest": ((245, 102, 355, 198), 18, _RIGHT, 60),
    "abdomen": ((250, 202, 350, 268), 12, _RIGHT, 290),
    "right arm": ((196, 106, 240, 256), 21, _LEFT, 170),
    "left arm": ((360, 106, 404, 256), 21, _RIGHT, 170),
    "right leg": ((250, 272, 298, 456), 22, _LEFT, 400),
    "left leg": ((302, 272, 350, 456), 22, _RIGHT, 400),
}


def draw_body(health: Health) -> bytes:
    canvas = Canvas(_WIDTH, _HEIGHT)
    for gauge in health.gauges:
        (left, top, right, bottom), radius, x, y = _PARTS[gauge.name]
        on_left = x == _LEFT
        edge = left + 4 if on_left else right - 4
        canvas.line(x + (6 if on_left else -6), y, edge, max(top + 4, min(bottom - 4, y)))
        canvas.shape((left, top, right, bottom), radius, LEVELS.index(gauge.level))
        anchor = "rm" if on_left else "lm"
        amount = str(gauge.damage) if health.total else f"{gauge.damage}/{gauge.capacity}"
        canvas.text(x, y - 14, gauge.name.capitalize(), 24, anchor)
        canvas.text(x, y + 14, f"{amount} {gauge.level}" if gauge.damage else amount, 21, anchor, FAINT)
        if gauge.armor:
            canvas.shield((left + right) // 2, (top + bottom) // 2, gauge.armor)
    if total := health.total:
        canvas.text(_LEFT, 276, "In all", 24, "rm")
        canvas.text(_LEFT, 304, f"{total.damage}/{total.capacity}", 21, "rm", FAINT)
    canvas.legend(490, LEVELS, 116)
    canvas.shield(500, 489, "n")
    canvas.text(523, 490, "armor", 19)
    return canvas.png()


def sketch_body(canvas: Canvas, x: int, y: int, health: Health) -> None:
    for gauge in health.gauges:
        box, radius, _, _ = _PARTS[gauge.name]
        left, top, right, bottom, radius = (round(each * _SKETCH) for each in (*box, radius))
        across = x - round(_WIDTH / 2 * _SKETCH)
        canvas.shape((across + left, y + top - 8, across + right, y + bottom - 8), radius, LEVELS.index(gauge.level))
