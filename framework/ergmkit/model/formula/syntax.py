"""Formula text to a syntax tree. The grammar is R's for expressions, plus Python's literals."""

from __future__ import annotations

import keyword
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from ergmkit.errors import FormulaError, LimitError

MOST_CHARACTERS = 100_000
MOST_DEPTH = 60

# The registry's names for the operators that are written between terms.
INFIX = {":": "Interact", "*": "Cross"}

_BINARY = {
    "~": 1,
    **dict.fromkeys(("|", "||"), 2),
    **dict.fromkeys(("&", "&&"), 3),
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), 5),
    **dict.fromkeys("+-", 6),
    **dict.fromkeys("*/", 7),
    **dict.fromkeys(("%in%", "%%", "%/%"), 8),
    ":": 9,
    **dict.fromkeys(("^", "**"), 11),
}
_PREFIX = {"~": 1, "!": 4, "-": 10, "+": 10}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
NAME = re.compile(r"(?:[^\W\d]|\.(?!\d))[\w.]*")
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>{NAME.pattern}|`[^`]+`)
    |(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    |(?P<symbol>%in%|%/?%|[=!<>]=|\*\*|&&|\|\||[-+*/^~:!&|<>=,()\[\]{{}}])""",
    re.VERBOSE | re.DOTALL,
)

Kind = Literal["number", "string", "name", "call", "prefix", "chain", "brackets", "index"]


@dataclass(frozen=True)
class Node:
    """`value` is a literal, a name, a prefix, an opening bracket or a chain's operators.

    A chain holds a run of operators of one precedence, so that long sums do not nest. `labels`
    has the keyword of each argument, or None.
    """

    kind: Kind
    value: Any
    children: tuple[Node, ...] = ()
    labels: tuple[str | None, ...] = ()
    position: int = field(default=0, compare=False)
    source: str = field(default="", compare=False, repr=False)

    def error(self, problem: str) -> FormulaError:
        return FormulaError(pointing(self.source, self.position, problem))

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name in the tree, as written and as Python spells it."""
        own = (self.value, python_name(self.value)) if self.kind in ("name", "call") else ()
        return frozenset(own).union(*(child.names for child in self.children))

    def __hash__(self) -> int:
        return hash((self.kind, self.value, self.names))

    @property
    def is_formula(self) -> bool:
        return self.kind in ("prefix", "chain") and self.value[0] == "~"

    @property
    def is_parenthesized(self) -> bool:
        return self.kind == "brackets" and self.value == "("

    @property
    def bare(self) -> Node:
        """The node inside any parentheses."""
        return self.children[0].bare if self.is_parenthesized else self


def pointing(source: str, position: int, problem: str) -> str:
    """A message, then the text around a position with a caret under it."""
    first = max(0, position - 50)
    excerpt = re.sub(r"\s", " ", source[first : position + 30])
    return f"{problem}\n    {excerpt}\n    {' ' * (position - first)}^"


def python_name(name: str) -> str:
    """An R name as Python spells it: `degree1.5` is `degree1_5` and `from` is `from_`."""
    return name.replace(".", "_") + "_" * keyword.iskeyword(name)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    position: int

    @property
    def content(self) -> str:
        if self.kind == "string":
            return re.sub(r"(?s)\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), self.text[1:-1])
        return self.text.strip("`")


def _tokens(source: str) -> list[_Token]:
    tokens, position = [], 0
    while position < len(source):
        match = _TOKEN.match(source, position)
        if match is None:
            raise FormulaError(pointing(source, position, _stray(source[position])))
        if match.lastgroup != "space":
            tokens.append(_Token(str(match.lastgroup), match[0], position))
        position = match.end()
    return [*tokens, _Token("end", "", position)]


def _stray(character: str) -> str:
    if character in "\"'`":
        return "This quotation is never closed. Add the closing mark."
    if character in "“”‘’−–":
        return f"{character!r} is a typographic mark. Retype it as a plain quote or minus."
    return (
        f"A formula cannot hold {character!r}. Compute the value in Python and pass it in "
        "`variables=`."
    )


class _Parser:
    def __init__(self, source: str) -> None:
        self.source, self.tokens, self.at, self.depth = source, _tokens(source), 0, 0

    @property
    def token(self) -> _Token:
        return self.tokens[self.at]

    def take(self) -> _Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def unexpected(self, wanted: str) -> FormulaError:
        token = self.token
        found = "the formula ends" if token.kind == "end" else f"found {token.text[:30]!r}"
        return FormulaError(
            pointing(self.source, token.position, f"Expected {wanted}, but {found}.")
        )

    def node(self, token: _Token, kind: Kind, value: object, *children: Node) -> Node:
        return Node(kind, value, children, (), token.position, self.source)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            problem = f"A formula may nest at most {MOST_DEPTH} levels deep. Flatten it."
            raise LimitError(pointing(self.source, self.token.position, problem))

    def expression(self, above: int = 0) -> Node:
        depth = self.depth
        self.descend()
        left = self.operand()
        while (power := _BINARY.get(self.token.text, 0)) > above:
            self.descend()
            first, symbols, operands = self.token, [], [left]
            while _BINARY.get(self.token.text) == power:
                symbol = self.take().text.replace("**", "^")
                symbols.append(symbol)
                operands.append(self.expression(power - (symbol == "^")))  # ^ groups rightwards
            left = self.node(first, "chain", tuple(symbols), *operands)
        self.depth = depth
        return left

    def operand(self) -> Node:
        token = self.token
        if token.text in _PREFIX:
            self.take()
            return self.node(token, "prefix", token.text, self.expression(_PREFIX[token.text]))
        node = self.atom()
        while self.token.text == "[":
            self.descend()
            bracket, index = self.token, self.enclosed()
            node = self.node(bracket, "index", None, node, *index.children)
        return node

    def atom(self) -> Node:
        token = self.token
        if token.text in _CLOSING:
            return self.enclosed()
        if token.kind in ("symbol", "end"):
            raise self.unexpected("a name or a value")
        self.take()
        if token.kind == "number":
            return self.node(token, "number", token.text)
        if token.kind == "string":
            return self.node(token, "string", token.content)
        name = self.node(token, "name", token.content)
        if self.token.text != "(":
            return name
        if token.text == "function":
            raise name.error("A formula cannot define a function. Pass one in `variables=`.")
        inside = self.enclosed()
        return replace(name, kind="call", children=inside.children, labels=inside.labels)

    def enclosed(self) -> Node:
        """Items between brackets. Parentheses around other than one item make a sequence."""
        opening = self.take()
        closing, items, labels, commas = _CLOSING[opening.text], [], [], 0
        while self.token.text != closing:
            labels.append(self.label(":" if opening.text == "{" else "="))
            items.append(self.expression())
            if self.token.text == ",":
                commas += bool(self.take())
            elif self.token.text != closing:
                raise self.unexpected(f"',' or '{closing}'")
        self.take()
        groups = opening.text == "(" and labels == [None] and not commas
        node = self.node(opening, "brackets", "(" if groups else "[", *items)
        return replace(node, labels=tuple(labels))

    def label(self, separator: str) -> str | None:
        if self.token.kind in ("symbol", "end") or self.tokens[self.at + 1].text != separator:
            return None
        label = self.take().content
        self.take()
        return label


@lru_cache(maxsize=256)
def parse(source: str) -> Node:
    if len(source) > MOST_CHARACTERS:
        raise LimitError(
            f"A formula may have at most {MOST_CHARACTERS:,} characters, and this one has "
            f"{len(source):,}. Pass long values in `variables=`."
        )
    parser = _Parser(source)
    tree = parser.expression()
    if parser.token.kind != "end":
        raise parser.unexpected("'+' or the end of the formula")
    return tree
