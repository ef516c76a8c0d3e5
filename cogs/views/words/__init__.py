"""Events in words: what all games share, and each game's own."""
