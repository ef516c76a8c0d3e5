"""How the bot chooses for a fighter. It reads plans, and the engine is handed the result."""
