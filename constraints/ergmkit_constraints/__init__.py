"""ergmkit's built-in constraints. Import them from `ergmkit.constraints`."""
