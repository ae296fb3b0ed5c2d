"""Every built-in passes the checks that a stranger's term or constraint would."""

import pytest

import ergmkit as ek
from ergmkit.model.registry import CONSTRAINTS, TERMS


def built_ins(registry):
    definitions = [registry.load(entry) for entry in registry.entries() if entry.is_built_in]
    return list(dict.fromkeys(definitions))


@pytest.mark.parametrize("definition", built_ins(TERMS), ids=lambda definition: definition.name)
def test_term(definition):
    ek.testing.check_term(definition)


@pytest.mark.parametrize("definition", built_ins(CONSTRAINTS), ids=lambda d: d.name)
def test_constraint(definition):
    ek.testing.check_constraint(definition)


def test_each_has_help():
    assert not [d.name for d in built_ins(TERMS) + built_ins(CONSTRAINTS) if not d.__doc__]
