"""Checks, before any estimation, that each coefficient has a finite and unique estimate."""
