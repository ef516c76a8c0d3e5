"""Fighters keep no count of their landed blows, since the recap is drawn from the history."""

from sqlite3 import Connection

from bot.store.migrations.states import Json, rewrite_states


def migrate(db: Connection) -> None:
    rewrite_states(db, _drop_tallies)


def _drop_tallies(state: Json, _encounter: int, _entry: int) -> None:
    for fighter in (*state.get("fighters", ()), *state.get("departed", ())):
        fighter.pop("landed", None)
