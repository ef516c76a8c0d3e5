"""Between fights: what happens to saved characters, and squads."""
