"""The likelihood of dyad-independent models, computed without simulation."""
