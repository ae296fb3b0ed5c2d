import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ergmkit as ek


def test_rules_by_hand():
    results = iter([(1.0, 0.5), (2.0, 1.0), (3.0, 1.5)])
    row = ek.pool([None] * 3, lambda _: next(results), df=10).iloc[0]
    share = (4 / 3) / (7 / 3)
    df = 1 / (share**2 / 2 + 1 / (11 / 13 * 10 * (1 - share)))
    assert row[["estimate", "within", "between", "df"]].tolist() == pytest.approx([2, 1, 1, df])
    assert row["upper"] == pytest.approx(2 + stats.t.ppf(0.975, df) * np.sqrt(7 / 3))
    assert row["p_value"] == pytest.approx(2 * stats.t.sf(2 / np.sqrt(7 / 3), df))
    assert row["missing_information"] == pytest.approx((4 / 3 + 2 / (df + 3)) / (7 / 3))


def test_a_graph_measure_has_no_variance_within(imputed):
    values = [graph.reciprocity() for graph in imputed]
    row = ek.pool(imputed, lambda graph: graph.reciprocity()).iloc[0]
    assert row["estimate"] == pytest.approx(np.mean(values))
    assert row["se"] == pytest.approx(np.std(values, ddof=1) * np.sqrt(61 / 60))
    assert row[["within", "df", "missing_information"]].tolist() == pytest.approx([0, 59, 1])


def test_a_node_measure_is_indexed_by_id_and_exact_where_known(school, imputed):
    table = ek.pool(imputed, lambda graph: graph.outdegree())
    assert table.index.equals(school.ids)
    assert ((table["se"] == 0) == school.nodes["responded"]).all()
    known = table[school.nodes["responded"]]
    assert (known["lower"] == known["estimate"]).all() and not known["missing_information"].any()


def test_a_regression_agrees_with_its_parts(imputed):
    smf = pytest.importorskip("statsmodels.formula.api")

    def regress(graph):
        data = pd.DataFrame({"popularity": graph.indegree(), "grade": graph.vs["grade"]})
        return smf.ols("popularity ~ grade", data).fit()

    fits = [regress(graph) for graph in imputed[:10]]
    row = ek.pool(imputed[:10], regress).loc["grade"]
    assert row["estimate"] == pytest.approx(np.mean([fit.params["grade"] for fit in fits]))
    assert row["within"] == pytest.approx(np.mean([fit.bse["grade"] ** 2 for fit in fits]))
    assert 10 < row["df"] < 68


def test_quantities_are_matched_by_name():
    results = iter([{"a": 1, "b": 10}, {"b": 20, "a": 3}])
    assert ek.pool([None] * 2, lambda _: next(results))["estimate"].to_dict() == {"a": 2, "b": 15}
    covariance = pd.DataFrame([[9, 2], [2, 1]], list("ba"), list("ba"))
    table = ek.pool([None] * 2, lambda _: ({"a": 1, "b": 2}, covariance))
    assert table["within"].to_dict() == {"a": 1, "b": 9}


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([1.0], "at least two"),
        (object(), "result of `ergmkit.impute`"),
        ([{"a": 1}, {"b": 1}], "other quantities"),
        ([None, None], "cannot be pooled"),
        (["text", "text"], "cannot be pooled"),
        ([(1, -1), (1, -1)], "variance"),
    ],
)
def test_what_cannot_be_pooled(results, message):
    with pytest.raises(ek.ModelError, match=message):
        ek.pool(results, lambda result: result)
