"""Terms that are made of other terms."""
