"""ergmkit's built-in constraints. Import them from `ergmkit.constraints`."""

from ergmkit.plugin import CLibrary

LIBRARY = CLibrary("ergmkit_constraints._kernels")
