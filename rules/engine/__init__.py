"""The rules that both games share (the C clauses), behind `apply`."""
