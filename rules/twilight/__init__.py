"""Twilight: 2000 v2.2 melee (the T clauses of docs/rules-twilight.md)."""
