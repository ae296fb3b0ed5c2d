"""Terms about ties that cross groups or space."""
