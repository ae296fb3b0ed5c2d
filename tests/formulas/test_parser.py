import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ergmkit as ek
from ergmkit.constraints import bd, observed
from ergmkit.plugin import LARGEST
from ergmkit.terms import F, absdiff, degree, edges, gwesp, mutual, nodematch, offset, triangle
from ergmkit.testing import example_network


def value(text, **variables):
    return ek.Formula(f"~{text}", variables).evaluate()


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        ("edges + mutual + gwesp(0.25, fixed=T)", edges() + mutual() + gwesp(0.25, fixed=True)),
        ("net ~ edges +\n  mutual()  # reciprocity", edges() + mutual()),
        ("~ (edges + (mutual))", edges() + mutual()),
        ("gwesp(fix = TRUE, .25)", gwesp(0.25, fixed=True)),
        ("degree(1:3)", degree([1, 2, 3])),
        ("degree([1, 2L])", degree(np.array([1, 2]))),
        ("degrange(from=2) + degree1.5", ek.terms.degrange(from_=2) + ek.terms.degree1_5()),
        ("offset(edges)", offset(edges())),
        ("F(~edges + triangle, ~nodematch('a'))", F(edges() + triangle(), nodematch("a"))),
        ("edges:absdiff('x'):nodematch('a')", edges() @ absdiff("x") @ nodematch("a")),
        ("(edges + absdiff('x')) * nodematch('a')", (edges() + absdiff("x")) * nodematch("a")),
        ("nodefactor('a', levels=-LARGEST(2))", ek.terms.nodefactor("a", levels=-LARGEST(2))),
        ("nodefactor('a', levels=I(c(9, 10)))", ek.terms.nodefactor("a", levels=ek.AsIs((9, 10)))),
    ],
)
def test_both_spellings_are_one_model_that_prints_and_pickles(text, objects):
    model = ek.Model(text)
    assert model == ek.Model(objects)
    assert hash(model) == hash(ek.Model(objects))
    assert ek.Model(repr(objects)) == model == ek.Model(repr(model.terms))
    assert pickle.loads(pickle.dumps(model)) == model


def test_different_arguments_make_different_models():
    assert ek.Model("nodefactor('a', levels=TRUE)") != ek.Model("nodefactor('a', levels=1)")
    assert ek.Model("degree(1:2)") != ek.Model("degree(1:3)")
    assert ek.Model("nodecov(~x)", variables={"x": 1}) != ek.Model("nodecov(~x)")


def test_constraints_and_variables():
    caps = np.array([[1, np.nan], [2, 3]])
    model = ek.Model("edges", "~ . + bd(by='s', maxout=caps) + observed", variables={"caps": caps})
    assert model == ek.Model(edges(), bd(by="s", maxout=caps.copy()) + observed())
    assert ek.Model("edges", repr(model.constraints)) == model
    assert ek.Model("edges", "~.") == ek.Model("edges", "") == ek.Model([edges()])
    assert ek.Model("base + mutual", variables={"base": edges()}) == ek.Model("edges") + "mutual"


def test_a_covariate_takes_the_name_of_its_variable():
    net = example_network()
    model = ek.Model("edgecov(km)", variables={"km": net.covariates["weight"]})
    assert list(ek.statistics(model, net).index) == ["edgecov.km"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3L", 3),
        ("1e3", 1000),
        ("log(3)", math.log(3)),
        ("log(8, base=2)", 3),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8 / 4 / 2 - 1 - 1", -1),
        ("-1:2", (-1, 0, 1, 2)),
        ("-(1:2)", (-1, -2)),
        ("2 * 1:2 + 1", (3, 5)),
        ("3:1", (3, 2, 1)),
        ("-7 %% 3", 2),
        ("c(1, c(2, 3), NULL, 4:5)", (1, 2, 3, 4, 5)),
        ("list(1, c(2, 3))", (1, (2, 3))),
        ("c(F=5, 'a b'=Inf)", {"F": 5, "a b": math.inf}),
        ("{'F': None}", {"F": None}),
        ("seq(0, 1, by=.5)", (0, 0.5, 1)),
        ("seq(2, 8, length.out=3)", (2, 5, 8)),
        ("rep(c('a', 'b'), each=2)", ("a", "a", "b", "b")),
        ("rep(1:2, c(2, 1))", (1, 1, 2)),
        ("(1:4)[-2]", (1, 3, 4)),
        ("FALSE & NA", False),
        ("!1 == 2", True),
        ("paste0('x', 1:2)", ("x1", "x2")),
        (r"'it\'s'", "it's"),
    ],
)
def test_values_are_those_of_r(text, expected):
    assert repr(value(text)) == repr(expected)


def test_matrices_fill_by_column():
    assert value("matrix(1:4, 2)").tolist() == [[1, 3], [2, 4]]
    assert value("matrix(1:4, ncol=2, byrow=TRUE)").tolist() == [[1, 2], [3, 4]]
    assert value("cbind(1:2, 0)").tolist() == value("t(rbind(1:2, 0))").tolist() == [[1, 0], [2, 0]]


NODES = pd.DataFrame({"age": [1, 2, None], "sex": ["F", None, "M"]}, index=[2, 0, 1])


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("~ age ^ 2.0", "age^2", [1, 4, None]),
        ("~age > 1", "age>1", [False, True, None]),
        ("~sex == 'F'", 'sex=="F"', [True, None, False]),
        ("~!is.na(age) & age > 1", "!is.na(age)&age>1", [False, True, False]),
        ("~ifelse(age > 1, 'old', sex)", 'ifelse(age>1,"old",sex)', ["F", "old", None]),
        ("~age - mean(age, na.rm=T)", "age-mean(age,na.rm=T)", [-0.5, 0.5, None]),
        ("~age + by_id", "age+by_id", [31, 12, None]),
    ],
)
def test_missing_attributes_stay_missing_in_expressions(text, label, expected):
    formula = ek.Formula(text, {"by_id": pd.Series([10, 20, 30])})
    assert formula.label == label
    assert [None if pd.isna(x) else x for x in formula.evaluate(NODES)] == expected


@pytest.mark.parametrize(
    ("text", "message", "at"),
    [
        ("edges + gwsep(1)", "gwesp", "gwsep"),
        ("edges + nodematch(sex)", "Put it in quotes", "sex"),
        ("edges mutual", "Expected '+'", "mutual"),
        ("edges - mutual", "Join terms with '+'", "-"),
        ("gwesp(decay=1, decay=2)", "given twice", "2"),
        ("mutual + edges(1)", "takes no arguments", "edges"),
        ("nodematch('sex)", "never closed", "'"),
        ("nodematch(“sex”)", "typographic", "“"),
        ("degree(__import__('os'))", "no function", "__"),
        ("degree(1:2 + 1:3)", "lengths differ", "+"),
        ("nodecov(function(x) x)", "variables=", "function"),
    ],
)
def test_errors_point_into_the_formula(text, message, at):
    with pytest.raises(ek.FormulaError) as caught:
        ek.Model(text)
    problem, excerpt, caret = str(caught.value).split("\n")
    assert message in problem
    assert excerpt[caret.index("^") :].startswith(at)


@pytest.mark.parametrize(
    "text",
    [
        "edges + " * 20_000 + "edges",
        "(" * 5000 + "edges" + ")" * 5000,
        "degree(" + "-" * 5000 + "1)",
        "degree(1" + "[1]" * 5000 + ")",
        "degree(1:1e12)",
        "degree(rep(1:1000, 1e9))",
        "degree(matrix(0, 1e5, 1e5))",
        "degree(diag(1e5))",
        "degree(" + "sum(1:1e6) + " * 1000 + "1)",
    ],
    ids=range(9),
)
def test_limits(text):
    with pytest.raises(ek.LimitError):
        ek.Model(text)


def test_a_long_sum_does_not_nest():
    model = ek.Model("I(~" + " + ".join(["edges"] * 3000) + ")")
    assert pickle.loads(pickle.dumps(model)) == model


ATOMS = st.sampled_from(
    [
        "0",
        "1",
        "2",
        "-1",
        "2.5",
        "1e9",
        "1e400",
        "NA",
        "Inf",
        "NULL",
        "TRUE",
        "F",
        "'team'",
        "'score'",
        "'near'",
        "'rep'",
        "''",
        "edges",
        "triangle",
        "team",
        "flag",
        "score",
        "x",
        ".",
        "LARGEST",
    ]
)
FUNCTIONS = [
    "c",
    "list",
    "I",
    "seq",
    "rep",
    "matrix",
    "cbind",
    "rbind",
    "diag",
    "t",
    "log",
    "round",
    "paste",
    "ifelse",
    "sum",
    "sort",
    "scale",
    "LARGEST",
]
OPERATORS = [
    "F",
    "S",
    "Sum",
    "Prod",
    "Log",
    "Exp",
    "For",
    "Label",
    "Curve",
    "Offset",
    "offset",
    "Symmetrize",
    "NodematchFilter",
    "Proj1",
    "Project",
    "B",
    "atleast",
    "ininterval",
    "I",
]
CONSTRAINTS = [
    "bd",
    "blocks",
    "blockdiag",
    "Dyads",
    "fixedas",
    "fixallbut",
    "hamming",
    "egocentric",
    "ChangeStats",
    "I",
]
KEYWORDS = st.sampled_from([""] * 12 + ["x=", "by=", "maxout=", "na=", "form=", "length.out="])


def calls(names, inner):
    arguments = st.lists(st.builds("{}{}".format, KEYWORDS, inner), max_size=4).map(", ".join)
    return st.builds("{}({})".format, st.sampled_from(names), arguments)


EXPRESSIONS = st.recursive(
    ATOMS | ATOMS.map("~{}".format),
    lambda inner: (
        calls(FUNCTIONS + OPERATORS, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from([*"+-*/^:~&<", "%in%"]), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "-", "!", "~"]), inner)
        | st.builds("{}[{}]".format, inner, inner)
    ),
    max_leaves=8,
)
FUZZ = settings(
    max_examples=200, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
NETWORKS = st.sampled_from([example_network("directed", 6), example_network("bipartite", 6)])


@FUZZ
@given(st.text() | st.text("edgs()[]{}'\"`\\,=~+-:*.1L #\n"))
def test_any_text_is_a_model_or_an_ergm_error(text):
    try:
        model = ek.Model(text)
    except ek.ErgmError:
        return
    assert ek.Model(repr(model.terms)) == model


@FUZZ
@given(EXPRESSIONS)
def test_any_expression_reads_back_or_is_an_ergm_error(text):
    try:
        formula = ek.Formula(text)
        assert ek.Formula(repr(formula)) == formula
        formula.evaluate()
        formula.evaluate(NODES)
    except ek.ErgmError:
        pass


@FUZZ
@given(calls(OPERATORS, EXPRESSIONS | st.just("~edges + nodefactor('team')")), NETWORKS)
@pytest.mark.filterwarnings("ignore::ergmkit.ErgmWarning")
def test_any_operator_is_finite_or_an_ergm_error(text, net):
    try:
        found = ek.statistics(text, net)
    except ek.ErgmError:
        return
    assert np.isfinite(found).all()


@FUZZ
@given(calls(CONSTRAINTS, EXPRESSIONS), NETWORKS)
@pytest.mark.filterwarnings("ignore::ergmkit.ErgmWarning")
def test_any_constraint_binds_or_is_an_ergm_error(text, net):
    try:
        spaces = [constraint.bind(net) for constraint in ek.Model("edges", text).constraints]
    except ek.ErgmError:
        return
    assert all(space.free_dyads(net).n == net.n for space in spaces)
