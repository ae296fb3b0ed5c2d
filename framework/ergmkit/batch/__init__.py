"""Many independent pieces of work on any executor, saved as they finish."""
