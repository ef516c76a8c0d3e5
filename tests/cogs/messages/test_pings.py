import pytest

from tests.support.table import TWILIGHT

FREE_DUEL = (*TWILIGHT, "gm /encounter set setting:turns value:free", "gm /encounter start")


@pytest.mark.parametrize("line", ["ann /next", "gm /gm condition target:Ann condition:unconscious"])
async def test_the_turn_card_mentions_only_those_who_still_owe_an_action(table, line):
    await table.do(*FREE_DUEL, "gm /npc add sheet:novice")
    ann, bob = (f"<@{table.members[name].id}>" for name in ("ann", "bob"))
    before = table.public()[-1].content
    await table.do(line)
    after = table.public()[-1].content
    assert ann in before and bob in before
    assert ann not in after and bob in after
