"""The one place in the views that knows which games there are. Importing it registers their narration."""

from collections.abc import Callable

from cogs.views.pictures.body import draw_body, sketch_body
from cogs.views.pictures.party import Sketch
from cogs.views.pictures.tracks import draw_tracks, sketch_tracks
from cogs.views.words import rest, shadowrun, twilight
from rules.game import Health
from rules.terms import GameId

__all__ = ["PICTURES", "SKETCHES", "rest", "shadowrun", "twilight"]

PICTURES: dict[GameId, Callable[[Health], bytes]] = {"twilight": draw_body, "shadowrun": draw_tracks}
SKETCHES: dict[GameId, Sketch] = {"twilight": sketch_body, "shadowrun": sketch_tracks}
