"""The C engine and its Python wrapper."""
