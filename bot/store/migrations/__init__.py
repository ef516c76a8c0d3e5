"""One numbered file for each change of format: SQL, or Python where stored JSON has to change.

A migration reads that JSON as plain data. The rules' classes will move on, and it must not.
"""
