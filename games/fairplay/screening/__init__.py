"""Reviews the games of those who are flagged or about to be paid, and looks at their choices."""
