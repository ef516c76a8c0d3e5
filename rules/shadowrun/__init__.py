"""Shadowrun 2e with the SHADOWLORE martial arts rules (the S clauses of docs/rules-shadowrun.md)."""
