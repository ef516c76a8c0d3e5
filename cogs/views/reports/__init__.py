"""Answers to a question: odds, a fighter's status, rolls, history and exports."""
