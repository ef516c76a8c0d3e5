"""The one place in the views that knows which games there are. Importing it registers their narration."""

from collections.abc import Callable

from cogs.views.pictures.body import draw_body
from cogs.views.pictures.tracks import draw_tracks
from cogs.views.words import shadowrun, twilight
from rules.game import Health
from rules.terms import GameId

__all__ = ["PICTURES", "shadowrun", "twilight"]

PICTURES: dict[GameId, Callable[[Health], bytes]] = {"twilight": draw_body, "shadowrun": draw_tracks}
