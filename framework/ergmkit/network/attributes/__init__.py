"""Node attributes as terms and constraints use them: categories, quantities and their names."""
