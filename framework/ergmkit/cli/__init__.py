"""The `ergmkit` command. A command's module imports heavy things only when the command runs."""
