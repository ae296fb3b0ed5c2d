"""Choosing one of the several networks that a file may hold."""

from collections.abc import Sequence

from ergmkit.errors import DataError, listing

Relation = str | int | None


def chosen_relation(names: Sequence[str], relation: Relation, what: str) -> int:
    """The place of the network with a name, or with a number counted from 1."""
    if relation is None and len(names) == 1:
        return 0
    numbers = [str(k) for k in range(1, len(names) + 1)]
    for labels in (numbers,) if isinstance(relation, int) else (list(names), numbers):
        if str(relation) in labels:
            return labels.index(str(relation))
    raise DataError(
        f"{what} holds {len(names)} network{'s' * (len(names) > 1)} ({listing(names, 20)}). Choose "
        "one by its name, or its number from 1, with relation=."
    )
