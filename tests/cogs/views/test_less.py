"""What the cards leave out, and where they put the rest."""

import pytest

from cogs.views.words.state import conditions_in_words


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        (["off-balance", "prone"], ["off-balance", "prone"]),
        (["prone", "unconscious"], ["out cold"]),
        (["dying", "prone", "unconscious"], ["dying"]),
        (["out", "prone"], ["out of the fight"]),
    ],
)
def test_a_condition_that_another_implies_is_left_out(conditions, words):
    assert conditions_in_words(conditions) == words


async def test_the_hash_ends_the_opening_card_however_many_sides_there_are(table):
    await table.do("gm /encounter open rules:twilight")
    await table.do(*(f"gm /npc add sheet:novice side:Side {n}" for n in range(26)))
    opening = table.public()[0]
    assert opening.embeds[0].fields[-1].value == f"`{(await table.export())['dice']['hash']}`"
