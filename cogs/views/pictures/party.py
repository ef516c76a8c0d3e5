"""A party at a glance: three small pictures of wounds to a row."""

from collections.abc import Callable, Sequence

from cogs.views.pictures.canvas import FAINT, Canvas
from rules.game import Health
from rules.names import fold

Sketch = Callable[[Canvas, int, int, Health], None]  # below this point, within 180 wide and 190 high

_WIDTH, _ROW, _IN_A_ROW, _LONGEST_NAME = 600, 292, 3, 11


def draw_party(members: Sequence[tuple[str, str, Sketch, Health]]) -> bytes:
    """Each is a name, a condition or none, and how to draw their health."""
    canvas = Canvas(_WIDTH, _ROW * -(-len(members) // _IN_A_ROW))
    across = min(_IN_A_ROW, len(members))
    for index, (name, condition, sketch, health) in enumerate(members):
        x, y = (2 * (index % across) + 1) * _WIDTH // (2 * across), index // across * _ROW
        canvas.text(x, y + 24, f"{index + 1} {_legible(name)}", 24, "mm")
        sketch(canvas, x, y + 46, health)
        canvas.text(x, y + 262, condition or health.level.replace(", ", "\n"), 21, "mm", FAINT)
    return canvas.png()


def _legible(name: str) -> str:
    """The font has only ASCII, so for a name in another script the number has to do."""
    plain = "".join(each if each.isascii() else fold(each).upper() if each.isupper() else fold(each) for each in name)
    plain = plain.encode("ascii", "ignore").decode().strip()
    return plain if len(plain) <= _LONGEST_NAME else f"{plain[: _LONGEST_NAME - 1]}..."
