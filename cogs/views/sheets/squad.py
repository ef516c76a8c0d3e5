"""Saved squads."""

from collections.abc import Sequence
from itertools import groupby

from cogs.views import post
from cogs.views.post import Post, button
from cogs.views.reports.exports import file_name
from cogs.views.sheets.sheet import sheet_lines, squad_summary
from cogs.views.text import as_many_as_fit, counted, safe, size
from rules.campaign.squad_files import write_squads
from rules.engine.orders import describe_orders
from rules.errors import listing
from rules.frozen import replace
from rules.games import GAMES
from rules.templates import Squad


def one_squad(squad: Squad) -> Post:
    """Members who differ only in their names are told of once. Sheets are the first thing to go, for room."""
    game, briefs, blocks = GAMES[squad.game], [], []
    for member, alike in groupby(squad.members, lambda each: replace(each, name="")):
        names = listing((safe(each.name) for each in alike), "and", most=8)
        facts = (f"**{names}**", safe(member.side), f"{member.at}\u00a0m", "secret" * member.secret, safe(member.note))
        briefs.append(" · ".join(filter(None, facts)))
        sheet = sheet_lines(game, game.sheets.build(member.values))
        blocks.append("\n".join([briefs[-1], f"Orders: {describe_orders(member.orders)}", *sheet]))
    if size(text := "\n\n".join(blocks)) > post.DESCRIPTION:
        text = as_many_as_fit(["/character export has their sheets and orders.", *briefs], post.DESCRIPTION)
    hint = f"Bring it in with /npc add, as the sheet **{safe(squad.name)}**. Until then only you can see it."
    return Post(hint, post.embed(f"{safe(squad.name)}: {squad_summary(squad)}", text))


def squads_saved(squads: Sequence[Squad], replaced: Sequence[Squad], passed_over: Sequence[str] = ()) -> Post:
    """What was replaced comes back as a file, so that a slip loses nothing."""
    lines = [f"Saved {counted(len(squads), 'squad')}."]
    if passed_over:
        lines.append(f"Passed over, as players' fighters: {listing(map(safe, passed_over), 'and', most=8)}.")
    if replaced:
        names = listing((f"**{safe(each.name)}**" for each in replaced), "and", most=5)
        lines.append(f"That replaced your earlier {names}, which /character import brings back from this file.")
    if len(squads) == 1:
        shown = one_squad(squads[0])
    else:
        rows = [f"**{safe(each.name)}** · {squad_summary(each)}" for each in squads]
        shown = Post("Bring each in with /npc add.", post.embed("Squads", as_many_as_fit(rows, post.DESCRIPTION)))
    file = ("replaced.txt", write_squads(replaced).encode()) if replaced else None
    return replace(shown, text=" ".join([*lines, shown.text]), file=file)


def squad_file(squad: Squad) -> Post:
    secrets = " It holds the secret members' sheets too." * any(each.secret for each in squad.members)
    file = file_name(squad.name, "txt"), write_squads([squad]).encode()
    return Post(f"{safe(squad.name)}, for /character import.{secrets}", file=file)


def deleting_squad_question(squad: Squad) -> Post:
    text = f"Delete the squad **{safe(squad.name)}** for good? /character export keeps a copy."
    return Post(
        text, controls=[button("Delete squad", "delete squad", squad.id, style="danger"), button("Cancel", "cancel")]
    )
