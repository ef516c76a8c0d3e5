"""Questions about an encounter that change nothing: how it stands, the odds, what is legal, what is secret."""
