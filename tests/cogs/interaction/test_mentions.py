import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.views import post
from cogs.views.mentions import with_tappable_commands
from cogs.views.post import Post, plain
from cogs.views.text import safe
from rules.errors import quote
from tests.support.table import DUEL

IDS = {"move": 1, "hold": 2, "gm heal": 3, "character create twilight": 4}


def sent(message):
    return with_tappable_commands(message, IDS)


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Use /hold or /gm heal first.", "Use </hold:2> or </gm heal:3> first."),
        ("(/character create twilight)", "(</character create twilight:4>)"),
        ("Moves: `/hold` `/move`", "Moves: </hold:2> </move:1>"),
        ("Use /move toward:. /gm, /holder, /character create, and/hold, https://a.example/hold", None),
        ("`/move to:3`, `try /hold`, ```\n/hold\n```", None),
    ],
)
def test_which_commands_become_tappable(text, linked):
    assert sent(Post(text)).text == (linked or text)


@given(st.lists(st.sampled_from(["/hold", "`", "\\", " ", "/", "“", "”", "<", ":", "*", "_", "\n", "a"])).map("".join))
def test_what_a_user_typed_stays_text(typed):
    assert sent(Post(f"{safe(typed)} may /move.")).text == f"{safe(typed)} may </move:1>."
    refusal = sent(plain(f"There is no {quote(typed)}. Use /move.")).text
    assert refusal.endswith("Use </move:1>.") and "hold:2" not in refusal


def test_those_of_an_embed_go_above_it_since_a_phone_cannot_tap_them_there():
    embed = post.embed("/move", "Use /hold or `/hold`, not /move to:3", {"Or": ["/gm heal"]})
    assert sent(Post("Hello", embed)) == Post("Hello\n-# </hold:2> · </gm heal:3>", embed)


def test_only_if_they_fit():
    text = "/hold".ljust(post.CONTENT - 8, ".")
    assert sent(Post(text)).text != text == sent(Post(text, pings=[123])).text
    assert sent(Post("." * post.CONTENT, post.embed("", "/hold"))).text == "." * post.CONTENT


async def test_a_refusal_and_the_help_carry_this_bots_ids_even_after_a_restart(table):
    await table.do(*DUEL, "restart")
    with table.env.time_context():
        ids = {each.name: each.id for each in await table.bot.tree.fetch_commands()}
    await table.do("eve /next")
    assert f"</join:{ids['join']}>" in table.result.response.content
    await table.do("eve /help")
    assert f"</encounter open:{ids['encounter']}>" in table.result.response.content
    await table.do("ann /act what:shouts /undo", "ann /history show")
    assert "</" not in json.dumps([body for _, body in table.sent])
