"""The slash commands, each with the buttons and forms that belong to it."""
