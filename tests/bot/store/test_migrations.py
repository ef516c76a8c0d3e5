"""Old data that is mended once. The releases' own files are opened in `test_releases.py`."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.store import encounters, schema
from rules.campaign.wounds import after_encounter
from rules.characters import Character
from rules.engine import sides
from rules.games import fight_of
from rules.record import codec

SHEET = {"strength": 8, "agility": 7, "constitution": 6, "initiative": 5}
FORMAT_OF_1_1 = 4


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        for step in schema.migrations()[:FORMAT_OF_1_1]:
            db.executescript(step) if isinstance(step, str) else step(db)
        yield db


def stored(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def add_encounter(db, state, *, number=1, is_open=True, ledger=b"{}"):
    db.execute(
        "INSERT INTO encounters (id, channel, number, name, key, game, opened_at, opened_by, is_open, seed, version,"
        " ledger, state) VALUES (?1, ?1, 1, '', '', 'twilight', 0, 1, ?2, '', 2, ?3, ?4)",
        (number, is_open, stored(ledger), stored(state)),
    )


def add_entry(db, n, events, *, line=("gm heal", [], False), undone=False):
    db.execute(
        "INSERT INTO entries (channel, n, encounter, time, undone_by, version, line, rolls, events)"
        " VALUES (1, ?, 1, 0, ?, 2, ?, '[]', ?)",
        (n, undone or None, stored(line), stored(events)),
    )


def add_undo(db, entry, state):
    db.execute("INSERT INTO undo VALUES (1, ?1, ?1, ?1, 2, ?2)", (entry, stored(state)))


def fighter(number, name, **more):
    return {"id": number, "name": name, "sheet": SHEET, **more}


def fighting(*fighters, **more):
    return {"game": "twilight", "phase": "fighting", "turn": 1, "fighters": fighters, **more}


def migrated_states(db):
    schema.migrate(db, FORMAT_OF_1_1)
    rows = db.execute("SELECT state FROM encounters UNION ALL SELECT state FROM undo")
    return [codec.decode_state("twilight", state) for (state,) in rows]


def test_fighters_without_a_side_get_their_usual_one(db):
    state = fighting(fighter(1, "Ann", owner=7), fighter(2, "Rat"), fighter(3, "Spy", side="Reds"))
    add_encounter(db, state)
    add_undo(db, 5, state)
    assert [[each.side for each in state.fighters] for state in migrated_states(db)] == [
        ["Players", "Opponents", "Reds"]
    ] * 2


@pytest.mark.parametrize(("left_in_turn", "winner"), [(None, "Players"), (0, None)])
def test_a_fight_remembers_the_enemy_who_was_cleared_away(db, left_in_turn, winner):
    gone = {"id": 3, "owner": 9, "name": "Rat 2", "character": None, "stock": "novice", "damage": {}, "dead": True}
    gone |= {"side": "Rats", "turn": left_in_turn}
    add_encounter(db, fighting(fighter(1, "Ann", owner=7), fighter(2, "Bob", owner=8), departed=[gone]))
    [state] = migrated_states(db)
    assert sides.winner(fight_of(state)) == winner
    assert [each.name for each in state.former_names] == ["Rat 2"] * bool(winner)
    assert state.departed[0].beaten == (winner and "dead")


def test_a_change_of_hold_gets_its_way(db):
    changes = [(4, 4), (2, 6), (0, 6), (-1, 5), (-5, 0)]
    add_entry(db, 1, [{"type": "HoldChanged", "kind": "grapple", "change": by, "amount": to} for by, to in changes])
    schema.migrate(db, FORMAT_OF_1_1)
    events = codec.decode_events(db.execute("SELECT events FROM entries").fetchone()[0])
    assert [event.way for event in events] == ["starts", "tightens", "stays", "loosens", "ends"]


@pytest.mark.parametrize("damaged", [b'{"fighters": [HoldChanged', b'["HoldChanged"]', b"\xff HoldChanged"])
def test_a_damaged_row_is_left_as_it_is(db, damaged):
    add_encounter(db, damaged, ledger=damaged, is_open=False)
    add_encounter(db, damaged, number=2)
    db.execute("UPDATE encounters SET game = 'shadowrun'")
    add_entry(db, 1, damaged)
    schema.migrate(db, FORMAT_OF_1_1)
    query = "SELECT state FROM encounters UNION SELECT events FROM entries"
    assert db.execute(query).fetchall() == [(damaged,)]


def add_ann(db, damage, *ids, dead=False):
    db.execute(
        "INSERT INTO characters VALUES (1, 1, 7, 'twilight', 'ann', 'Ann', ?, ?, ?)", (b"{}", stored(damage), dead)
    )
    db.executemany("INSERT INTO fighters VALUES (1, ?, 0, 1, 'Ann', 'ann', 1)", [(each,) for each in ids])


def add_ruling(db, n, event, **more):
    add_entry(db, n, [event], **more)
    db.execute("UPDATE entries SET ruling = 1 WHERE n = ?", (n,))
    db.execute("INSERT INTO mentions VALUES (1, ?, ?)", (event["fighter"], n))


def wounds_after_closing(db, damage):
    """For the state, and then for each step of undo, if the character had this damage by then."""
    character = Character("twilight", "Ann", {}, 1, damage)
    return [after_encounter(character, state.fighters[0]).damage for state in migrated_states(db)]


def ann(number, damage, **more):
    return fighting(fighter(number, "Ann", owner=7, character=1, damage=damage, **more))


HEALED = {"type": "Healed", "amount": 6, "healed": {"chest": 6}, "fighter": 1}


@pytest.mark.parametrize(("has", "ends_with"), [({}, [{"chest": 5}, {}]), ({"chest": 6}, [{"chest": 5}, {"chest": 6}])])
def test_a_fight_of_1_1_learns_what_it_has_healed_also_before_a_return_and_an_undo(db, has, ends_with):
    came_with = {"damage": {"chest": 6}}
    add_ann(db, has, 1, 2)
    add_encounter(db, ann(2, {"chest": 5}, came_with=came_with))
    add_undo(db, 3, ann(1, {"chest": 6}, came_with=came_with))
    add_ruling(db, 3, HEALED)
    assert wounds_after_closing(db, has) == ends_with


def test_a_healing_that_was_undone_does_not_count(db):
    add_ann(db, {}, 1)
    add_encounter(db, ann(1, {"chest": 6}, came_with={"damage": {"chest": 6}}))
    add_ruling(db, 3, HEALED, undone=True)
    assert wounds_after_closing(db, {}) == [{}]


@pytest.mark.parametrize(("fresh", "ends_with"), [([], {"head": 2, "chest": 9}), ([["fresh", "True"]], {"chest": 9})])
def test_a_fight_of_1_0_counts_no_wound_twice_and_heals_only_if_it_did(db, fresh, ends_with):
    add_ann(db, has := {"head": 2, "chest": 6}, 1)
    add_encounter(db, ann(1, {"chest": 9}))
    add_ruling(db, 3, {"type": "Joined", "fighter": 1}, line=("join", fresh, False))
    assert wounds_after_closing(db, has) == [ends_with]


def test_an_encounter_that_was_closed_stays_revealed_and_an_open_one_keeps_its_secrets(db):
    add_encounter(db, {"game": "twilight", "phase": "closed"}, is_open=False, ledger={"gms": [7], "has_secrets": True})
    add_encounter(db, fighting(), number=2, ledger={"has_secrets": True})
    schema.migrate(db, FORMAT_OF_1_1)
    closed, still_open = (encounters.by_id(db, each) for each in (1, 2))
    assert not closed.keeps_secrets and closed.is_gm(7) and still_open.tracking.has_secrets


def test_stock_batons_shock_and_stock_npcs_can_shoot_also_after_an_undo(db):
    baton = {"name": "stun baton", "reach": 1, "damage": {"power": 6, "level": 2, "stun": True}, "half_impact": True}
    sheet = dict.fromkeys(("body", "quickness", "strength", "intelligence", "willpower"), 4) | {"armed": 3}
    guard = fighter(1, "Guard", stock="guard") | {"sheet": sheet | {"weapon": baton}}
    own = fighter(2, "Own") | {"sheet": sheet | {"weapon": baton | {"reach": 2}}}
    add_encounter(db, state := fighting(guard, own, game="shadowrun"))
    db.execute("UPDATE encounters SET game = 'shadowrun'")
    add_undo(db, 3, state)
    schema.migrate(db, FORMAT_OF_1_1)
    rows = db.execute("SELECT state FROM encounters UNION ALL SELECT state FROM undo").fetchall()
    sheets = [each.sheet for (data,) in rows for each in codec.decode_state("shadowrun", data).fighters]
    assert [(each.weapon.shock, each.firearms, each.throwing) for each in sheets] == [
        (True, 3, 3),
        (False, None, None),
    ] * 2
