"""An exchange names its stage, where a second wait was taken to be for Karma."""

from sqlite3 import Connection

from bot.store.migrations.states import Json, rewrite_states


def migrate(db: Connection) -> None:
    rewrite_states(db, _name_stages)


def _name_stages(state: Json, _encounter: int, _entry: int) -> None:
    for exchange in state.get("exchanges", ()):
        if exchange.get("asked"):
            exchange["stage"] = "karma"
