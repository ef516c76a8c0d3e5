"""Defenses, and the uses of an action that are no attack."""

from cogs.interaction import suggestions
from cogs.interaction.slash import played
from rules import commands as c

played(c.Escape, "Try to break a hold on you", target="Whose hold (usually the strongest)")
played(
    c.GiveOrders,
    "Standing orders, which answer attacks for you or fight for you",
    first=("defense", "action", "maneuver", "pool", "karma", "flee"),
    defense="ask shows buttons; auto is the usual defense; smart weighs the odds; a named one falls back on auto",
    pool="Shadowrun: pool dice for each attack, defense and escape that names none (0 to 99)",
    reset="First go back to the usual orders",
    actor=("The fighter, if you have several. A GM may name a group, such as Guard*", suggestions.actor_or_group),
)
played(c.Karma, "Shadowrun: spend Karma to roll your failed dice again, when a card asks")
played(c.Auto, "Let the bot play the rest of your action, by the odds")
played(
    c.Act,
    "Spend your action on anything else, in words",
    what="What you do (up to 500 characters)",
    pool="Shadowrun: Combat Pool dice that it uses up",
)
played(c.Release, "Let go of everybody you hold; free, even out of turn")
played(c.Stand, "Get up from the ground")
played(c.Wield, "Take up a weapon, or put it away with none")
played(
    c.Move,
    "Move along the line, once an action",
    to="A position, in meters",
    toward=("Go to 1 m from this fighter, or as near as you can", suggestions.target),
)
played(c.Wait, "Move your action to the end of the turn")
played(c.Next, "Give up the rest of your action (a GM: of whoever is up)")
played(
    c.Defend,
    "Answer the attack on you, as its buttons do, but with options",
    defense="Twilight: block, avoid or throw. Shadowrun: counter, parry or dodge. none takes the blow",
)
