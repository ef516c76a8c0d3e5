"""Keeping a channel's board, turn card and waiting cards in step with its encounter."""
