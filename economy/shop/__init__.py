"""Items that change no game: what is sold, who owns it, and what they wear."""
