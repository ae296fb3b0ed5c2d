"""The study of docs/tutorials/schools.md: it prints the page's tables and draws its figures.

    python validation/school_study.py SURVEYS FOLDER [--processes 1]

SURVEYS holds the addhealth-NN folders. Finished pieces and the reports are kept in FOLDER, so the
script can be stopped and run again.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import ergmkit as ek

FIGURES = Path(__file__).resolve().parents[1] / "docs" / "tutorials"


def community(folder):
    net = ek.read(folder, nonrespondents="silent")
    return net.subnetwork(net.nodes.dropna(subset=["sex", "grade"]).index)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("surveys", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    numbers = ["76", "70", "02", "06", "08", "18"]
    schools = {f"school {k}": community(args.surveys / f"addhealth-{k}") for k in numbers}
    caps = "bd(by='sex', maxout=5, excess='allow')"
    models = ek.nested_models(affiliations="race", na="never", constraints=caps)

    with ProcessPoolExecutor(args.processes) if args.processes > 1 else nullcontext() as executor:
        options = {"seed": 1, "folder": args.folder, "executor": executor, "workers": 1}
        study = ek.study(schools, models, repeats=20, **options)
        for measure in ("overall", "ties", "nulls", "log_score", "auc"):
            table = study.accuracy(measure)
            print(measure, table.round(3).to_string(), table.mean().round(3).tolist(), sep="\n")
        print(study.networks, study.regression(), study.failures, sep="\n", flush=True)
        study.to_html(args.folder / "models.html")
        study.plot_models().savefig(FIGURES / "schools-models.png", dpi=100)
        study.plot_size().savefig(FIGURES / "schools-size.png", dpi=100)

        last, shares = {"5 closure": models["5 closure"]}, (0, 0.05, 0.1, 0.2, 0.3)
        thinned = ek.study(schools, last, repeats=3, hide_rows=shares, **options)
        print(thinned.by_missing().round(3), thinned.failures, sep="\n")
        thinned.to_html(args.folder / "missing.html")
        thinned.plot_missing().savefig(FIGURES / "schools-missing.png", dpi=100)


if __name__ == "__main__":
    main()
