"""Networks in files: `read`, `write` and the formats behind them."""
