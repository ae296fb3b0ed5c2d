"""HOPE on many networks and models, with the tables and figures that compare them."""
