"""The tactics that the bot plays with."""

from rules.game import Tactics
from rules.tactics import smart
from rules.tactics.plain import plain

TACTICS = Tactics(plain, smart.play, smart.defend)
