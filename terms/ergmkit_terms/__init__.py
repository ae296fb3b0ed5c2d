"""ergmkit's built-in terms, one module for each family. Import them from `ergmkit.terms`."""

from ergmkit.plugin import CLibrary

LIBRARY = CLibrary("ergmkit_terms._kernels")
