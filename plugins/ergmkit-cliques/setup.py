from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildKernels(build_ext):
    def get_export_symbols(self, extension):
        return []  # a plain library and no Python module: EK_EXPORT marks what it exports


setup(
    ext_modules=[
        Extension(
            "ergmkit_cliques._kernels", ["src/ergmkit_cliques/kernels.c"], py_limited_api=True
        )
    ],
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
