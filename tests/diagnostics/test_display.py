"""Plots and tables hold the right numbers, and users' text stays text."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.collections import LineCollection

import ergmkit as ek

HOSTILE = r"<b>$\x_{1}$ & 5% | *y*"


@pytest.fixture(scope="module")
def hostile_fit(school_fit):
    nodes = school_fit.net.nodes.assign(club=np.where(np.arange(50) % 2, HOSTILE, "-"))
    net = replace(school_fit.net, nodes=nodes)
    return ek.fit("edges + mutual + nodematch('club', diff=TRUE)", net, seed=1)


def test_reports_and_plots_survive_any_name(hostile_fit):
    for report in (ek.gof(hostile_fit, "model", draws=8), ek.mcmc_diagnostics(hostile_fit)):
        assert HOSTILE in repr(report)
        assert "club.<b>" not in report._repr_html_()
        assert "club.&lt;b&gt;" in report._repr_html_()
        report.plot().savefig(io.BytesIO(), dpi=20)
    ek.plot_network(hostile_fit.net, color="club", labels="club").savefig(io.BytesIO(), dpi=20)


def test_the_goodness_plot_shows_the_observed_values(school_fit):
    result = ek.gof(school_fit, "odegree", draws=8, seed=1)
    (points,) = (line for line in result.plot().axes[0].lines if line.get_label() == "Observed")
    assert points.get_ydata().tolist() == result["odegree"]["observed"].tolist()


def test_imputed_ties_are_shaded_by_their_probability(school_fit):
    imputed = ek.impute(school_fit, 40, seed=1)
    places = np.column_stack([imputed.net.ids, np.zeros(50)])
    axes = ek.plot_network(imputed, layout=places, min_probability=0.2, color="clubs").axes[0]
    known, shaded = (c for c in axes.collections if isinstance(c, LineCollection))
    drawn = {
        (line[0, 0], line[1, 0]): shade
        for line, shade in zip(shaded.get_segments(), shaded.get_array(), strict=True)
    }
    table = imputed.tie_probabilities().query("probability >= 0.2")
    assert drawn == table.set_index(["source", "target"])["probability"].to_dict()
    assert len(known.get_segments()) == len(imputed.net.ties)


def test_the_layout_follows_its_seed(school_fit):
    def places(seed):
        return ek.plot_network(school_fit.net, seed=seed).axes[0].collections[-1].get_offsets()

    assert np.array_equal(places(1), places(1))
    assert not np.array_equal(places(1), places(2))


def test_a_table_sets_fits_side_by_side(school_fit):
    plain = ek.fit("edges + nodematch('sex')", school_fit.net)
    frame = ek.table({"Plain": plain, "Full": school_fit}, labels={"edges": "Ties"}).to_frame()
    assert list(frame.columns) == ["Plain", "Full"]
    assert frame.loc["Ties", "Plain"] == f"{plain.coef['edges']:.2f}*** ({plain.se['edges']:.2f})"
    assert frame.loc["mutual", "Plain"] == frame.loc["nodematch.sex", "Full"] == ""
    assert frame.loc["AIC", "Full"] == f"{school_fit.aic:.1f}"


def test_odds_ratios_come_with_intervals(school_fit):
    table = ek.table(school_fit, odds_ratios=True, stars=False, likelihood=False)
    expected = "{:.2f} [{:.2f}, {:.2f}]".format(*school_fit.odds_ratios().loc["mutual"])
    assert table.to_frame().loc["mutual", "Model 1"] == expected


def test_offsets_small_errors_and_caveats_show(school_fit):
    net = replace(school_fit.net, nodes=school_fit.net.nodes.assign(far=np.arange(50) * 1000))
    fit = ek.fit("edges + offset(mutual) + absdiff('far')", net, offset=[1], method="mple")
    table = ek.table(replace(fit, estimate=replace(fit.estimate, converged=False)))
    cells = table.to_frame()["Model 1"]
    assert cells.iloc[1] == "1.00 (fixed)"
    assert re.search(r"\(0\.00+[1-9]\)", cells["absdiff.far"])
    assert "did not converge" in repr(table) and "pseudo-likelihood" in repr(table)
    assert "AIC" not in cells


def test_every_format_escapes_users_text(hostile_fit, tmp_path):
    table = ek.table(hostile_fit, names=[HOSTILE + "\nθ"], likelihood=False)
    page = ElementTree.fromstring(table.to_html().replace("&minus;", "-").replace("<br>", " "))
    assert page.find("thead/tr")[1].text == HOSTILE + " θ"
    latex = r"\textless{}b\textgreater{}\$\textbackslash{}x\_\{1\}\$ \& 5\% \textbar{} {*}y{*}"
    assert table.to_latex().count(latex) == 2
    rows = [line for line in table.to_markdown().splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {3}
    assert "<b>" not in table.to_markdown()
    table.write(tmp_path / "table.tex")
    assert (tmp_path / "table.tex").read_text(encoding="utf-8") == table.to_latex()


def test_a_relative_likelihood_shares_no_row_with_an_absolute_one():
    net = ek.datasets.school(16, complete=True, seed=1)
    fits = [ek.fit(ek.Model("nodematch('sex')", c), net, seed=1) for c in (None, "degrees")]
    with pytest.warns(ek.ErgmWarning, match="relative"):
        frame = ek.table(fits).to_frame()
    assert frame.loc["AIC", "Model 2"] == frame.loc["AIC (relative)", "Model 1"] == ""
