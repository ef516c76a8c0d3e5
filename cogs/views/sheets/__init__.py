"""Saved characters, and what an import or a change has to say."""
