"""What keeps one user or one table from slowing the rest: the flood limit, pacing, and background work."""
