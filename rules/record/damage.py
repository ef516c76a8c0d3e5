"""What the history says where the stored bytes have gone bad."""

from rules.events import Event
from rules.record.transcript import CommandLine

UNREADABLE_LINE = CommandLine("(damaged)")


class Unreadable(Event, frozen=True):
    """Stands in for the events of a damaged entry."""


class SetAside(Event, frozen=True):
    """A damaged encounter was closed."""
