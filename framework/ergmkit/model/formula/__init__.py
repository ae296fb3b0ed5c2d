"""R-style formulas: text to syntax, syntax to values and terms, and values back to text."""
