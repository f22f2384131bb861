"""Set phrases at the table. They go by the inbox, so they never touch a game."""
