"""The games as pure functions on immutable values: no Discord, SQL, clocks or global randomness.

The loose modules are the vocabulary that every folder shares.
"""
