"""What `ergmkit batch` does: fit and impute each network, keeping every finished step."""

from __future__ import annotations

import sys
import time
import warnings
from argparse import Namespace
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ergmkit as ek
from ergmkit.batch.fingerprint import Fingerprints
from ergmkit.batch.runner import keyed_seed
from ergmkit.batch.store import Store, lasting_seed
from ergmkit.cli import inputs, records, status
from ergmkit.cli.options import IMPUTING, given
from ergmkit.cli.outputs import report, require_apart_from_input, require_resumable
from ergmkit.cli.processes import run_apart
from ergmkit.network.grid import write_table
from ergmkit.sampling.options import whole_number, worker_count

_STATE = ".ergmkit-batch"
_FIT, _IMPUTATION, _TIES = "fit.ergmkit", "imputation.ergmkit", "imputed_ties.csv"
_COUNTS = ["nodes", "ties", "unknown_dyads", "draws"]
_COLUMNS = ["network", "status", *_COUNTS, "tconv_max", "seconds", "resumed", "message"]
_PRELOAD = [__name__, "ergmkit.loading", "ergmkit.estimation.fit", "ergmkit.imputation.impute"]


@dataclass(frozen=True)
class _Job:
    """One network. Its record says from which inputs the files in its folder were made."""

    args: Namespace
    name: str
    source: str
    seed: np.random.SeedSequence
    workers: int

    def run(self) -> dict[str, Any]:
        row: dict[str, Any] = {"network": self.name, "status": "failed"}
        started, messages = time.monotonic(), []
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                self._fill(row)
            except (ek.ErgmError, OSError, MemoryError) as error:
                row["status"], messages = "failed", [status.explanation(error, self.args)]
        messages += (str(warning.message) for warning in caught or ())
        messages += (note for note in row.pop("notes", ()) if note not in " ".join(messages))
        seconds = round(time.monotonic() - started, 1)
        return row | {"seconds": seconds, "message": " ".join(dict.fromkeys(messages))}

    def _fill(self, row: dict[str, Any]) -> None:
        args, folder, store = self.args, self.args.out / self.name, Store(self.args.out / _STATE)
        net, model = inputs.network(args, self.source), inputs.model(args)
        row |= records.network(net)
        fitting, imputing = given(args, "method", "offset"), given(args, "draws", *IMPUTING)
        key = Fingerprints().of((net, repr(model), fitting, self.seed))
        record_name = f"network-{self.name}"
        record = store.read(record_name)
        if record.get("fit") != key:
            if (folder / _FIT).exists() and not args.overwrite:
                raise ek.DataError(
                    f"{folder} holds a fit of other data, another model or another seed. Choose "
                    "another folder, or pass --overwrite."
                )
            self._remove(_FIT, _IMPUTATION, _TIES)
            store.write(record_name, record := {"fit": key})
        of_fit, of_draws = self.seed.spawn(2)
        running: dict[str, Any] = {"workers": self.workers, "progress": False}

        fit = self._saved(_FIT)
        row["resumed"] = fit is not None and fit.converged
        if not row["resumed"]:
            options = running | given(args, "time_limit") | {"seed": of_fit}
            fit = (
                inputs.continued(fit, **options)
                if fit
                else ek.fit(model, net, **fitting, **options)
            )
            self._remove(_IMPUTATION, _TIES)
            fit.save(folder / _FIT)
        row |= {"tconv_max": fit.tconv_max, "notes": fit.notes}
        row["coefficients"] = records.coefficients(fit).assign(converged=fit.converged)
        row["status"] = "converged" if fit.converged else "not converged"

        if args.draws and (fit.converged or args.allow_unconverged):
            is_whole = (folder / _TIES).exists() and self._saved(_IMPUTATION) is not None
            if record.get("imputation") != imputing or not is_whole:
                imputed = ek.impute(fit, seed=of_draws, **imputing, **running)
                store.write(record_name, {"fit": key})
                imputed.save(folder / _IMPUTATION)
                write_table(imputed.imputed_ties(), folder / _TIES)
                store.write(record_name, {"fit": key, "imputation": imputing})
            row["draws"] = args.draws

    def _saved(self, file: str) -> Any:
        """None if it is absent or damaged; that step is then done again."""
        try:
            return ek.load(self.args.out / self.name / file)
        except ek.DataError:
            return None

    def _remove(self, *files: str) -> None:
        for file in files:
            (self.args.out / self.name / file).unlink(missing_ok=True)


def _size(source: str) -> int:
    path = Path(source)
    files = path.iterdir() if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file())


def batch(args: Namespace) -> int:
    args.sources, args.out = inputs.expanded(args.sources), args.out.expanduser()
    sources, workers = inputs.named(args.sources), worker_count(args.workers)
    inputs.model(args)  # a mistake in the formula is said once, not for every network
    whole_number(args.draws, "draws")
    require_resumable(args, _STATE)
    for name in sources:
        require_apart_from_input(args, args.out / name)
    root, threads = lasting_seed(args.seed, args.out / _STATE), -(-workers // len(sources))
    jobs = {  # the largest first, so that the cores finish together
        name: partial(_Job.run, _Job(args, name, sources[name], keyed_seed(root, (name,)), threads))
        for name in sorted(sources, key=lambda name: -_size(sources[name]))
    }
    rows = {name: {"network": name, "status": "not run"} for name in sources}
    try:
        with closing(run_apart(jobs, workers, _PRELOAD)) as results:
            for done, (name, row, code) in enumerate(results, 1):
                died = {"status": "failed", "message": f"Its process ended with the code {code}."}
                rows[name] |= row or died
                if args.progress is not False:
                    _announce(f"[{done}/{len(jobs)}]", rows[name])
    finally:
        summary = _write_tables(args.out, rows)
    outcomes = summary["status"].value_counts()
    text = "\n".join(
        [
            summary[_COLUMNS[:-2]].astype(object).fillna("").to_string(index=False),
            *(
                f"{row.network}: {row.message}"
                for row in summary.query("status != 'converged'").itertuples()
            ),
            f"{', '.join(f'{count} {word}' for word, count in outcomes.items())}. See {args.out}.",
        ]
    )
    report(args, text, lambda: {"networks": list(rows.values())})
    if "failed" in outcomes:
        return status.NO_RESULT
    return status.NOT_CONVERGED if "not converged" in outcomes else status.SUCCESS


def _announce(count: str, row: dict[str, Any]) -> None:
    when = " earlier" if row.get("resumed") else f" after {row.get('seconds', 0):.0f} s"
    line = f"{count} {row['network']}: {row['status']}{when}. {row['message']}"
    print(line.rstrip(), file=sys.stderr, flush=True)


def _write_tables(folder: Path, rows: dict[str, dict[str, Any]]) -> pd.DataFrame:
    summary = pd.DataFrame(rows.values()).reindex(columns=_COLUMNS)
    summary = summary.astype(dict.fromkeys(_COUNTS, "Int64")).round({"tconv_max": 3})
    write_table(summary, folder / "summary.csv")
    tables = {name: row["coefficients"] for name, row in rows.items() if "coefficients" in row}
    if tables:
        table = pd.concat(tables, names=["network"]).reset_index("network")
        write_table(table, folder / "coefficients.csv")
    return summary
