import pytest

from bot.store.records import Encounter, Entry, Tracking
from cogs.views import post
from cogs.views.fight import board, card, closing
from cogs.views.fight.turn_card import turn_card
from cogs.views.fight.waiting_card import waiting_card
from cogs.views.reports.history import blocks_that_fit
from cogs.views.text import clip, safe
from cogs.views.words.narration import describe
from rules.games import GAMES, fight_of
from rules.queries.highlights import Highlights
from rules.record.codec import PLAY_EVENTS
from rules.record.transcript import transcribe
from tests.support.random_play import accepted_steps
from tests.support.table import BRAWL, DUEL, SHADOWRUN, TWILIGHT, labels


async def test_a_twilight_card_from_attack_to_result(table):
    await table.do(*DUEL[:-1], "bob /leave", "bob /character edit sheet:Bob")
    await table.do(
        r"bob <sheet:Name: Bob\nSTR 6 AGL 5 CON 5 Init 3 Unarmed 4\nArmor: steel helmet>", "bob /join", DUEL[-1]
    )
    await table.do("ann /kick target:Bob aimed:head | d20 3")
    [waiting] = table.with_button("Take it")
    assert (table.pinged, labels(waiting)) == (["bob"], ["Block: 5 or less", "Throw: 5 or less, then 5", "Take it"])
    await table.refused("ann [Block]", "not your fighter")
    await table.do("restart", "bob [Block] | d20 12")
    [result] = [message for message in table.public() if message.id == waiting.id]
    assert (result.embeds[0].title, result.components, table.pinged) == ("Ann kicks Bob, aimed at the head", [], [])
    assert [table.field(name).splitlines() for name in ("Difficulty", "Roll", "Location", "Damage")] == [
        ["Formidable, Unarmed 13 ÷ 2 = 6 or less", "To block: Formidable, Unarmed 10 ÷ 2 = 5 or less"],
        ["Ann rolls 3: hit", "Bob rolls 12: the block fails"],
        ["Bob's head (aimed)"],
        [
            "1.5 × UCD 4 = 6, steel helmet absorbs 2",
            "Bob takes 4 (head 4/10, scratch)",
            "Hitting armor hurts: 2 ÷ 2 = 1",
            "Ann takes 1 (right leg 1/28, scratch)",
        ],
    ]
    assert "(no action left to block with)" in await table.do("bob /strike target:Ann | d20 2, d6 4")


async def test_a_shadowrun_card(table):
    await table.do(*BRAWL, "van /kick target:Scum aimed:head pool:1")
    assert [each for each in labels(table.with_button("Take it")[0]) if not each.startswith("Smart")] == [
        "Counter: strike, 3+3 dice",
        "Parry: strike, 3+3 dice",
        "Choose…",
        "Take it",
    ]
    await table.do("scum [Counter] | d6 6 6 5 1 1 1 2 1, d6 1 1 1 1 1 1, d6 6 6 1 1, d6 6 1 1 1")
    assert [table.field(name).splitlines() for name in ("Difficulty", "Roll", "Location", "Damage")] == [
        ["Van: TN 7 (base 4, reach −1, called shot +4)", "Scum: TN 5 (base 4, reach +1)"],
        [
            "Van (Unarmed 5, pool +1):",
            "[6+2=8 6+1=7] 5 1 1 1 → 2 successes",
            "Scum (Unarmed 3, pool +3):",
            "1 1 1 1 1 1 → 0 successes (all ones, for the GM to narrate)",
        ],
        ["Scum's head (called shot)"],
        [
            "6M Stun, net 2, called shot → 6D",
            "Body 4 vs Power 6:",
            "[6 6] 1 1 → 2 successes, so 6S",
            "Scum takes 6 Stun (6/10)",
            "Stays up: [6] 1 1 1 vs Strength 6",
        ],
    ]
    told = (await table.export())["entries"][-1]["text"]
    assert "Van wins, net 2." in told and "Scum to stay up, Body 4 vs Strength 6: [6] 1 1 1 → 1 success." in told
    assert "Scum to resist, Body 4 vs Power 6: [6 6] 1 1 → 2 successes. 6D goes down to 6S." in told


async def test_choose_offers_only_what_is_legal(table):
    await table.do(*BRAWL, "van /hold target:Scum pool:0", "scum [Choose]")
    await table.do("scum <way:Parry: strike pool:1> | d6 4 1 1 1 1 1 1 1 1", "van /strike target:Scum pool:0")
    await table.refused("van [Choose]", "not your fighter")
    await table.do("scum [Choose]")
    ways, pools = (each["component"]["options"] for each in table.result.modal["components"])
    assert [each["label"] for each in ways] == [
        "Counter: strike, 3 dice",
        "Counter: sweep, 3 dice",
        "Parry: strike, 3 dice",
    ]
    assert [each.get("description") for each in pools] == [None] * 4 + ["Only for a parry"]
    await table.do("restart", "scum <way:Counter: sweep> | d6 1 1 1 1 1 5 1 1 1 1")
    assert await table.last_command() == "/defend defense:counter maneuver:sweep"


async def test_sixty_dice_a_side_are_all_shown(table):
    big = "body:30 quickness:30 strength:30 intelligence:30 willpower:30 unarmed:20 pool:40"
    await table.do(*(f"{name} /character create shadowrun name:{name} {big}" for name in ("van", "scum")), *BRAWL[2:])
    await table.do("van /strike target:scum option:full pool:40 modifier:8", "scum [Choose]")
    await table.do(f"scum <way:Parry: strike pool:40> | d6 {'6 ' * 120}{'1 ' * 60}{'2 ' * 30}")
    assert table.field("Roll").count("6+6=12") == 60 and "→ 60 successes" in table.field("Roll")


async def test_a_typed_defense_puts_the_result_on_the_card(table):
    await table.do(*DUEL, "ann /strike target:Bob | d20 3")
    [waiting] = table.with_button("Take it")
    await table.do("bob /defend defense:none | d6 4")
    [result] = [message for message in table.public() if message.id == waiting.id]
    assert not result.components and "chest" in result.embeds[0].fields[2].value
    assert "Bob takes **4** on the chest" in table.result.response.content


async def test_corrections_reach_the_waiting_card(table):
    await table.do(*DUEL, "ann /strike target:Bob | d20 3", "gm /gm condition target:Bob condition:prone")
    [waiting] = table.with_button("Take it")
    assert labels(waiting) == ["Block: 5 or less", "Take it"]
    assert "is dropped" in await table.do("gm /gm condition target:Ann condition:surprised")
    assert not table.with_button("Take it")


async def test_a_gms_tap_is_written_with_as_only_where_it_was_needed(table):
    await table.do(*DUEL, "ann /strike target:b | d20 3")
    assert await table.last_command() == "/strike target:Bob"
    await table.do("gm [Take it] | d6 4")
    assert (await table.last_command(), table.pinged) == ("/defend defense:none as:Bob", ["bob"])


@pytest.mark.parametrize(
    ("setup", "line", "saying"),
    [
        (DUEL, "ann /leapkick target:Bob modifier:1 | d20 3", "Formidable (modifier +1), Agility 7 ÷ 2 = 3"),
        (DUEL, "ann /dive target:Bob", "a diving blow needs none"),
        (DUEL, "ann /strangle target:Bob | d20 20", "Ann rolls 20: miss"),
        (DUEL, "ann /strike target:Bob aimed:head | d20 16 7", "catastrophic"),
        (
            (*TWILIGHT, "ann /wield weapon:knife", DUEL[-1]),
            "ann /attack target:Bob | d20 15",
            "Armed 14 (with weapon +2)",
        ),
        ((*DUEL, "ann /kick target:Bob | d20 2"), "bob /throw | d20 1 1 1, d10 4", "2 × Ann's CON 6, halved = 6"),
        ((*DUEL, "ann /grapple target:Bob | d20 2", "bob [Take it]"), "bob /escape | d20 2", "loosens to 2"),
        ((*DUEL, "ann /grapple target:Bob | d20 2", "bob [Take it]"), "ann /release", "Ann's grapple on Bob ends"),
        ((*DUEL, "gm /gm condition target:Ann condition:prone"), "ann /stand", "Ann stands up"),
        ((*DUEL, "ann /grapple target:Bob | d20 2"), "bob [Take it]", "starts at 4 (7 would leave them helpless)"),
        ((*BRAWL, "van /hold target:Scum pool:0"), "scum [Take it] | d6 4 1 1 1 1", "starts at 1 (4 would leave"),
        (
            DUEL,
            "gm /npc add sheet:novice count:2 surprised:True",
            "Novice 1 and Novice 2 enter the encounter, and are surprised.",
        ),
        (
            (*DUEL, "gm /gm damage target:Ann amount:29 location:abdomen"),
            "ann /status",
            "Initiative 2, STR 4 (so lower assets), UCD 2",
        ),
        (
            (*BRAWL, "van /sweep target:Scum pool:0"),
            "scum /defend defense:counter pool:0 | d6 4 1 1 1 1 4 1 1",
            "a sweep needs a net",
        ),
        (
            (*DUEL, "gm /npc add sheet:novice secret:True"),
            "gm /gm hit target:Stranger damage:1 | d10 4",
            "chest (1d10 rolls 4)",
        ),
        (DUEL, "ann /move to:-3", "Ann moves 3 m, to -3 m"),
        (DUEL, "ann /wait", "Ann waits"),
        (DUEL, "ann /act what:fires at Bob", "Ann acts: fires at Bob"),
        (DUEL, "bob /orders defense:throw", "defense throw"),
        (DUEL, "bob /orders", "Bob's orders are: defense ask"),
        (DUEL, "bob /check what:agl difficulty:Easy | d20 20", "a 20 always fails"),
        (BRAWL, "van /sweep target:Scum friends:1", "TN 3 (base 4, friends −1)"),
        (BRAWL, "van /throw target:Scum pool:2", "7 dice"),
        (BRAWL, "van /hold target:Scum part:legs option:full", "off-balance"),
        (BRAWL, "scum /check what:Body tn:5 pool:1 | d6 5 1 2 3 4", "[5] 4 3 2 1 → 1 success"),
        (BRAWL, "gm /gm hit target:Scum damage:9M location:head armor:Wall (0/7) | d6 2 2 2 2", "takes no damage"),
    ],
)
async def test_each_command_shows_its_working(table, setup, line, saying):
    assert saying in await table.do(*setup, line)


async def test_names_are_only_text(table):
    await table.do(*TWILIGHT, "gm /npc add sheet:elite name:@everyone*<@bob>")
    assert table.result.response.content.startswith("@\u200beveryone\\*\\<@") and not table.pinged
    assert all(body.get("allowed_mentions", {"parse": []})["parse"] == [] for _, body in table.sent)


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("# big", r"\# big"),
        ("1. one", r"1\. one"),
        ("[a](http://b)", r"\[a\](http\://b)"),
        ("||x||", r"\|\|x\|\|"),
        ("a-b 1.5", "a-b 1.5"),
    ],
)
def test_escaping(text, escaped):
    assert safe(text) == escaped


def test_clipping_counts_as_discord_does_and_leaves_no_half_escape():
    assert (clip("😀" * 5, 6), clip("abc\\*def", 5)) == ("😀😀…", "abc…")


@pytest.mark.parametrize(("setup", "sheet"), [(TWILIGHT, "veteran"), (SHADOWRUN, "samurai")])
async def test_fifty_hurt_fighters_with_the_worst_names_fit_every_view(table, setup, sheet):
    await table.do(
        *setup,
        f"gm /npc add sheet:{sheet} name:{'*' * 29} count:48",
        f"gm /gm place target:{setup[0].split()[0]} at:-1000",
    )
    await table.do("gm /encounter start", "gm /gm turn", "gm /board", any_dice=True)
    assert table.board().count("*" * 29) >= 48
    await table.do("gm /history show", "gm [Act]", "gm {More fighters}", "gm /encounter close", "gm [Close encounter]")
    assert "and 44 more" in table.said


def test_every_event_can_be_told():
    assert [kind for kind in PLAY_EVENTS if describe.dispatch(kind) is describe.dispatch(object)] == []


@pytest.mark.property
@pytest.mark.parametrize("game", GAMES)
def test_whatever_happens_can_be_drawn(game):
    names, highlights = {}, Highlights()
    for before, command, state, happened, rolls in accepted_steps(game, 1, 1500):
        names |= {fighter.id: fighter.name for fighter in state.fighters}
        entry = Entry(1, 1, 0, None, transcribe(fight_of(before), command, happened), tuple(rolls), happened, names)
        stored = Encounter(1, 1, 1, "Fight", b"seed", Tracking(gms=(1,)), state)
        highlights.note(happened, names)
        posts = [
            card.entry_card(entry),
            card.summary(entry),
            board.board(stored),
            closing.closing(stored, highlights, ()),
            turn_card(stored),
        ]
        posts += [card.settled_card(entry, each) for each in {event.exchange for event in happened if event.recap}]
        posts += [waiting_card(stored, exchange) for exchange in state.exchanges]
        assert all(post.fits(each.embed) if each.embed else each.text for each in posts if each), command
        assert blocks_that_fit([entry])
