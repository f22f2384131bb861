"""Friends: finding them, asking them, and what they may see of one another."""
