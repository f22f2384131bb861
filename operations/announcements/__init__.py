"""Messages from staff to players. Each is one row, however many it is for."""
