from cogs.messages import board
from tests.support.table import DUEL


async def test_in_a_fight_the_opening_card_is_drawn_only_when_it_changes(table, monkeypatch):
    await table.do(*DUEL)
    drawn, draw = [], board.opening
    monkeypatch.setattr(board, "opening", lambda encounter: drawn.append(encounter) or draw(encounter))
    await table.do("ann /kick target:Bob | d20 2", "bob [Take it] | d6 1", "bob [Pass]")
    assert not drawn
    await table.do("gm /gm side target:Bob side:Spies")
    assert len(drawn) == 1 and [each.name for each in table.public()[0].embeds[0].fields[:-1]] == ["Players", "Spies"]
