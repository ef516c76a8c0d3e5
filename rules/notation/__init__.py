"""Dice expressions: what `/roll` reads, and the arithmetic of Twilight's damage."""
