"""Terms and constraints written in Python, and the checks that guard them."""
