"""Stored stock batons and gloves shock, stock NPCs can shoot, and a character keeps its order about Karma."""

from sqlite3 import Connection

from bot.store.migrations.states import Json, rewrite_states

_SHOCK = {
    "stun baton": {"reach": 1, "damage": {"power": 6, "level": 2, "stun": True}, "half_impact": True},
    "shock glove": {"reach": 0, "damage": {"power": 7, "level": 2, "stun": True}, "half_impact": True},
}
_SKILLS = {"shadowrun": ("firearms", "throwing"), "twilight": ("small_arms", "thrown")}


def migrate(db: Connection) -> None:
    db.execute("ALTER TABLE characters ADD COLUMN karma_order TEXT")
    rewrite_states(db, _arm)


def _arm(state: Json, _encounter: int, _entry: int) -> None:
    fighters, exchanges = state.get("fighters", ()), state.get("exchanges", ())
    for holder in (*(fighter["sheet"] for fighter in fighters), *exchanges):
        if (weapon := holder.get("weapon")) and weapon == {"name": weapon["name"], **_SHOCK.get(weapon["name"], {})}:
            weapon["shock"] = True
    for fighter in fighters:
        if fighter.get("stock") and "armed" in (sheet := fighter["sheet"]):
            sheet |= dict.fromkeys(_SKILLS[state["game"]], sheet["armed"])
