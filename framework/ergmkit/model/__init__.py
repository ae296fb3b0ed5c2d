"""Terms, constraints and models, and how they bind to a network."""
