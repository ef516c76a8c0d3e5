"""Forecasts, in processes of their own: the bot's one worker, and `haymaker forecast`."""
