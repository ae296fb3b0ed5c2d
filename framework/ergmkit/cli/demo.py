"""`ergmkit demo`: the main job, on a synthetic school."""

import argparse
from pathlib import Path
from typing import Any

from ergmkit.cli import status

_FOLDER = "ergmkit-demo"


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "demo",
        help="fit, impute and score a synthetic school",
        description="Simulate a school from known coefficients and hide the rows of its\n"
        "non-respondents. Then fit the model, impute the unknown ties and score the imputation.",
    )
    parser.add_argument("--pupils", type=int, default=200, help="the school's size (default: 200)")
    parser.add_argument("--draws", type=int, default=20, help="imputations (default: 20)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    parser.add_argument("--out", type=Path, help=f"a folder (default: {_FOLDER})")
    parser.add_argument("--overwrite", action="store_true", help="replace imputations in --out")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    import ergmkit as ek

    net = ek.datasets.school(args.pupils, seed=args.seed, unidentified=0.02)
    model, absent = ek.datasets.school_model(), int((~net.nodes["responded"]).sum())
    print(
        f"A synthetic school of {net.n:,} pupils, who could name five friends of each sex.\n"
        f"{len(net.ties):,} ties are known. {absent:,} pupils did not respond, and a few names "
        f"could not be identified,\nso {net.count(net.unknown):,} dyads are unknown.\n\n{model}\n",
        flush=True,
    )

    fit = ek.fit(model, net, seed=args.seed)
    table = ek.datasets.school_coefficients(net.n).to_frame().assign(estimate=fit.coef, se=fit.se)
    print(table.assign(t_ratio=fit.t_ratios).to_string(float_format="{:.3f}".format))
    print(
        f"\nConverged: {'yes' if fit.converged else 'no'} (largest |t-ratio| "
        f"{fit.t_ratios.abs().max():.3f}, tconv.max {fit.tconv_max:.3f})\n",
        flush=True,
    )

    imputed = ek.impute(fit, args.draws, seed=args.seed)
    folder = imputed.export(args.out or _FOLDER, overwrite=args.overwrite or not args.out)
    print(f"Wrote {len(imputed):,} imputed networks and the tie probabilities to {folder}\n")

    score = ek.hope(fit, ties=10, nulls=10, repeats=10, seed=args.seed)
    print(
        "HOPE accuracy: the share of hidden ties and non-ties that are imputed rightly, beside\n"
        "two common shortcuts. The log score (lower is better) and AUC judge the probabilities."
    )
    means = score.scores.groupby("model", sort=False).mean()
    shown = means[["ties", "nulls", "overall", "log_score", "auc"]]
    print(shown.to_string(float_format="{:.3f}".format, index_names=False))
    return status.SUCCESS
