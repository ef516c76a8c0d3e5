"""Playing a fight many times over (C38): what is asked, the dice, and the tally."""
