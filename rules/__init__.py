"""The games as pure functions on immutable values: no Discord, SQL, clocks or global randomness."""
