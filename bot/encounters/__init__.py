"""What a command does to a channel, in one transaction: playing, opening and closing, deadlines, reading history."""
