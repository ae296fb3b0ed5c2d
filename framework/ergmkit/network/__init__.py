"""Networks, their attributes and their files."""
