"""The messages of an encounter: its opening, board, cards, menu and closing."""
