"""How each player has done in each rule set, kept up as their games settle."""
