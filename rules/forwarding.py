"""The import paths and names of earlier releases, which go on working. Haymaker itself uses none of them."""

import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType
from typing import cast

# An old module, or an old module's name, and where that is now. A name without a module has stayed in its own.
MOVED = {
    **{f"rules.{name}": f"rules.queries.{name}" for name in ("odds", "offers", "overview", "secrecy")},
    **{f"rules.{name}": f"rules.record.{name}" for name in ("audit", "codec", "erasure", "fairness", "transcript")},
    **{f"bot.{name}": f"bot.encounters.{name}" for name in ("reading", "retention", "transaction")},
    **{f"cogs.{name}": f"cogs.interaction.{name}" for name in ("delivery", "options", "routes", "suggestions")},
    **{f"rules.sheets.{name}": f"rules.sheets.layouts.{name}" for name in ("scanning", "structured", "table", "text")},
    "rules.sheets.interpret": "rules.sheets.meaning.interpret",
    "rules.rewind": "rules.engine.undo",
    "bot.attention": "bot.encounters.waiting",
    "bot.flood": "bot.limits.flood",
    "bot.pace": "bot.limits.pacing",
    "bot.records": "bot.store.records",
    "bot.tables": "bot.encounters.service",
    "bot.work": "bot.limits.background",
    "cogs.calls": "cogs.interaction.call",
    "cogs.trouble": "cogs.interaction.failures",
    "cogs.stage": "cogs.messages",
    "cogs.stage.channel": "cogs.messages.channel",
    "cogs.stage.scene": "cogs.messages.encounter",
    "cogs.stage.stage": "cogs.messages.keeper",
    "cogs.views.bookends": "cogs.views.opening",
    "rules.dice:Tape": "RecordedDice",
    "rules.model:Encounter": "EncounterState",
    "rules.secrecy:Veil": "Secrecy",
    "rules.shadowrun.model:Clash": "ShadowrunExchange",
    "rules.shadowrun.model:Melee": "ShadowrunFight",
    "rules.shadowrun.model:Runner": "ShadowrunFighter",
    "rules.twilight.model:Blow": "TwilightExchange",
    "rules.twilight.model:Melee": "TwilightFight",
    "rules.twilight.model:Soldier": "TwilightFighter",
    "rules.twilight.wounds:strike_home": "hit_through_armor",
    **{
        f"rules.engine.exchanges:{name}": f"rules.engine.orders:{name}"
        for name in ("give_orders", "default_orders", "describe_orders", "MOST_ORDERED_POOL")
    },
    **{
        f"rules.engine.roster:{name}": f"rules.engine.sheet_choice:{name}" for name in ("sheets_on_offer", "pick_sheet")
    },
    "rules.shadowrun.exchange:MOST_FRIENDS": "rules.shadowrun.friends:MOST_FRIENDS",
    "cogs.views.card:waiting_card": "cogs.views.waiting_card:waiting_card",
    "rules.fight:AnyFight": "rules.game:GameFight",
    "rules.game:AnyGame": "Game",
    "rules.game:GAME_OPTIONS": "rules.options:GAME_OPTIONS",
    "rules.gear:Item": "rules.characters:Item",
    "rules.offers:PARTS": "rules.terms:PARTS",
    **{f"rules.commands:{name}": f"rules.terms:{name}" for name in ("LOCATIONS", "SETTABLE_CONDITIONS")},
    "rules.shadowrun.maneuvers:MANEUVERS": "rules.terms:MANEUVER_NAMES",
    "rules.shadowrun.maneuvers:maneuver_of": "rules.shadowrun.moves:maneuver_of",
    "rules.twilight.model:DIFFICULTIES": "rules.terms:DIFFICULTIES",
    **{f"bot.transaction:{name}": f"bot.encounters.lifecycle:{name}" for name in ("LONGEST_TITLE", "MOST_GMS")},
    **{
        f"bot.transaction:{name}": f"bot.encounters.permissions:{name}"
        for name in ("require_gm_or_manager", "require_manager")
    },
    "bot.transaction:Reminder": "bot.store.records:Reminder",
    "cogs.views.bookends:closing": "cogs.views.closing:closing",
    "bot.attention:noticed": "tracked",
    "bot.flood:FloodGate": "FloodLimit",
    "bot.pace:Pace": "Pacing",
    "bot.records:Ledger": "Tracking",
    "bot.records:Table": "Encounter",
    "bot.records:Ticket": "MadeFor",
    "bot.store.encounters:latest_table": "latest_in",
    "bot.store.encounters:open_table": "open_in",
    "bot.store.encounters:required_table": "required_in",
    "bot.store.encounters:table_by_id": "by_id",
    "bot.tables:Tables": "EncounterService",
    "bot.work:Work": "BackgroundWork",
    "cogs.commands.encounter:Encounter": "EncounterCommands",
    "cogs.delivery:carry_out": "commit_and_show",
    "cogs.stage.scene:Scene": "EncounterMessages",
    "cogs.stage.stage:Stage": "MessageKeeper",
    "cogs.trouble:Trouble": "Cause",
    "cogs.trouble:trouble_of": "cause_of",
    "cogs.views.narration:Said": "Phrase",
    "cogs.views.narration:Voice": "Wording",
    "cogs.views.narration:tell": "describe",
}
# A class of today, and its members' old names: each is another member now, or a function that takes the object.
MEMBERS: dict[str, dict[str, str]] = {
    "bot.encounters.transaction:Transaction": {
        "open": "bot.encounters.lifecycle:open_encounter",
        "deadline": "bot.encounters.deadlines:settle_overdue",
        **{name: f"bot.encounters.lifecycle:{name}" for name in ("name_gm", "close")},
        **{name: f"bot.encounters.playing:{name}" for name in ("play", "undo")},
        **{name: f"bot.encounters.outside:{name}" for name in ("roll", "erase_channel")},
    },
    "cogs.interaction.call:Call": {
        "tell": "reply_privately",
        "show": "update_private_reply",
        "respond": "reply_in_public",
        "ask": "open_form",
        "table": "encounter",
    },
    "bot.client:Haymaker": {"tables": "encounters", "pace": "pacing", "flood_gate": "flood_limit"},
    "bot.store.records:Encounter": {"ledger": "tracking", "veil": "secrecy"},
    "bot.store.records:Entry": {"behind": "under"},
    "bot.store.records:Outcome": {"table": "encounter"},
    "bot.store.records:Reminder": {"table": "encounter"},
}
_WITH_OLD_NAMES = {old.partition(":")[0] for old in (*MOVED, *MEMBERS)}


def _find(place: str, module: str) -> object:
    where, _, name = place.rpartition(":")
    return getattr(importlib.import_module(where or module), name)


def _forward(module: ModuleType) -> None:
    old = module.__name__
    new = MOVED.get(old, old)

    def forwarded(name: str) -> object:
        if f"{old}:{name}" in MOVED:
            return _find(MOVED[f"{old}:{name}"], new)
        if f"{old}.{name}" in MOVED:
            return importlib.import_module(f"{old}.{name}")
        if new == old or name.startswith("__"):
            raise AttributeError(f"module {old!r} has no attribute {name!r}")
        return _find(name, new)

    vars(module)["__getattr__"] = forwarded
    for owner, members in MEMBERS.items():
        for name, now in members.items() if owner.startswith(f"{old}:") else ():
            setattr(vars(module)[owner.partition(":")[2]], name, _member(now))


def _member(now: str) -> object:
    def method(*arguments: object, **keywords: object) -> object:
        return cast(Callable[..., object], _find(now, ""))(*arguments, **keywords)

    return method if ":" in now else property(attrgetter(now), lambda self, value: setattr(self, now, value))


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ not in MOVED:
            super().exec_module(module)
        _forward(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, _: ModuleType | None = None) -> ModuleSpec | None:
        if name in MOVED:
            is_package = any(old.startswith(f"{name}.") for old in MOVED)
            return ModuleSpec(name, _Loader(name, ""), is_package=is_package)
        if name in _WITH_OLD_NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _Loader(name, spec.origin)
            return spec
        return None


def install() -> None:
    sys.meta_path.insert(0, _Finder())
