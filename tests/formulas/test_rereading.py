"""A formula's text is read once, but nothing that a user does may show it."""

import pytest

import ergmkit as ek
from ergmkit.errors import ErgmWarning
from ergmkit.model.registry import TERMS
from ergmkit.plugin import as_terms, define_term
from ergmkit.testing import example_network


@pytest.fixture(autouse=True)
def forget_definitions(monkeypatch):
    monkeypatch.setattr(TERMS, "_defined", {})


def alias(name, formula):
    return define_term(name)(lambda net: as_terms(formula).bind(net))


@pytest.mark.parametrize("text", ["mine", "F(~mine, ~nodematch('flag'))", "offset(mine)"])
def test_a_term_that_is_defined_again(text):
    net = example_network("directed")
    for formula in ("edges", "mutual"):
        alias("mine", formula)
        assert ek.statistics(text, net).equals(ek.statistics(text.replace("mine", formula), net))


def test_a_name_that_comes_to_be_shadowed():
    ek.Model("edges + mutual")
    alias("mutual", "edges")
    with pytest.warns(ErgmWarning, match="not the one defined"):
        ek.Model("edges + mutual")


def test_models_share_nothing_mutable():
    text = "attrcov('flag', matrix(1:4, 2)) + degree(d=1:2)"
    ek.Model(text).terms[0].args[1][:] = 0
    assert ek.Model(text).terms[0].args[1].sum() == 10
    with pytest.raises(TypeError):
        ek.Model("degree(d=1:2)").terms[0].kwargs["d"] = 3


def test_results_share_nothing_mutable():
    net = example_network("directed")
    first = ek.statistics("edges", net)
    first.index.name, first["edges"] = "mine", -1
    again = ek.statistics("edges", net)
    assert again.index.name is None and again["edges"] == len(net.ties)
