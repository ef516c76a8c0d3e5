"""SQLite. Besides `Database`, these are plain functions of a connection, run on its thread by `read` or `write`."""
