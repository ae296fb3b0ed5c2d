"""`sum(... for k in ...)` and its kin rewritten as loops, since numba compiles no generator."""

from __future__ import annotations

import ast
import dis
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

# The start, the step for each element, and the end of the function that replaces each call.
_LOOPS = {
    "sum": ("_total = 0", "_total += _element", "return _total"),
    "any": ("pass", "if _element: return True", "return False"),
    "all": ("pass", "if not _element: return False", "return True"),
}
_TELLING = ("LOAD_", "BINARY_OP", "COMPARE_OP", "CONTAINS_OP")


def without_generators(function: FunctionType) -> FunctionType:
    """An equivalent function, or the same one if it has no generator or no source."""
    code = function.__code__
    if not any(getattr(c, "co_name", "") == "<genexpr>" for c in code.co_consts):
        return function
    if (definition := _parsed(function)) is None:
        return function
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    scope = {**function.__globals__, **dict(zip(code.co_freevars, cells, strict=True))}
    helpers: list[ast.stmt] = []
    _Rewriter({*code.co_varnames, *code.co_cellvars}, scope, helpers).visit(definition)
    for part in _codes([*helpers, definition], code.co_filename):
        rebuilt = FunctionType(part, scope)
        if part.co_name != code.co_name:
            scope[part.co_name] = rebuilt
    rebuilt.__defaults__ = function.__defaults__
    return rebuilt


def _codes(definitions: list[ast.stmt], filename: str) -> list[CodeType]:
    module = compile(ast.fix_missing_locations(ast.Module(definitions, [])), filename, "exec")
    return [c for c in module.co_consts if isinstance(c, CodeType) and c.co_name.isidentifier()]


def _parsed(function: FunctionType) -> ast.FunctionDef | None:
    """The function's source, unless its file has been edited since it was defined."""
    code = function.__code__
    try:
        lines, first = inspect.getsourcelines(code)
        definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
    except (OSError, SyntaxError, IndexError):
        return None
    if not isinstance(definition, ast.FunctionDef) or definition.name != code.co_name:
        return None
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(definition)):
        return None  # `:=` in a generator binds outside it
    ast.increment_lineno(definition, first - 1)
    definition.decorator_list, definition.args.defaults = [], []
    again = _codes([definition], code.co_filename)[-1]
    return definition if list(_operands(again)) == list(_operands(code)) else None


def _operands(code: CodeType) -> Iterator[object]:
    """What the code reads and computes, whichever scope it was compiled in."""
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _operands(instruction.argval)
        elif instruction.opname.startswith(_TELLING) and instruction.opname != "LOAD_CLOSURE":
            yield instruction.argval


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, context)}


class _Rewriter(ast.NodeTransformer):
    """Replaces each such call by that of a new function, which gets the variables that it reads."""

    def __init__(self, variables: set[str], scope: dict[str, Any], helpers: list[ast.stmt]) -> None:
        self.variables, self.scope, self.helpers = variables, scope, helpers

    def visit_Call(self, call: ast.Call) -> ast.AST:
        kind, (generator, *others) = getattr(call.func, "id", ""), call.args or [call]
        is_built_in = kind in _LOOPS and kind not in self.scope and kind not in self.variables
        if not is_built_in or others or call.keywords or type(generator) is not ast.GeneratorExp:
            return self.generic_visit(call)
        first = self.visit(generator.generators[0].iter)  # it belongs to the enclosing scope
        generator.generators[0].iter = ast.Name("_first", ast.Load())
        own = {name for loop in generator.generators for name in _names(loop.target, ast.Store)}
        _Rewriter(self.variables | own, self.scope, self.helpers).generic_visit(generator)
        read = sorted(_names(generator, ast.Load) & self.variables - own)
        name = f"_{kind}_{len(self.helpers)}"
        self.helpers.append(_loop_function(name, read, generator, _LOOPS[kind]))
        arguments = [first, *(ast.Name(variable, ast.Load()) for variable in read)]
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), arguments, []), call)


def _loop_function(
    name: str, read: list[str], generator: ast.GeneratorExp, parts: tuple[str, str, str]
) -> ast.stmt:
    headers = []
    for loop in generator.generators:
        headers.append(f"for {ast.unparse(loop.target)} in {ast.unparse(loop.iter)}:")
        headers += [f"if {ast.unparse(condition)}:" for condition in loop.ifs]
    start, step, end = parts
    innermost = " " * len(headers)
    body = [start, *(" " * depth + header for depth, header in enumerate(headers))]
    body += [f"{innermost}_element = {ast.unparse(generator.elt)}", innermost + step, end]
    source = f"def {name}({', '.join(['_first', *read])}):\n " + "\n ".join(body)
    function = ast.parse(source).body[0]
    for node in ast.walk(function):
        ast.copy_location(node, generator)
    return function
