"""The public games that are being played, for spectators to choose from."""
