"""Dealing with Discord below the cogs: registering commands, checking what arrives, and how requests fail."""
