import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import ergmkit as ek
from ergmkit.batch.fingerprint import Fingerprints
from ergmkit.batch.runner import run_pieces
from ergmkit.batch.store import lasting_seed


def noise(scale, *, seed):
    if scale < 0:
        raise ek.DataError("A scale cannot be negative.")
    values = np.random.default_rng(seed).normal(size=3) / scale
    return pd.DataFrame({"x": values, "odd": [np.nan, np.inf, 1], "k": [1, 2, 3], "name": "a"})


def same(first, second):
    assert list(first.tables) == list(second.tables)
    for key, table in first.tables.items():
        pd.testing.assert_frame_equal(table, second.tables[key], check_exact=True)


PIECES = {("a", 1): (1.0,), ("a", 2): (1.0,), ("b", 0.5): (2.0,)}


def test_a_result_depends_on_its_key_and_not_on_the_executor_or_other_pieces():
    serial = run_pieces(noise, PIECES, seed=1)
    with ThreadPoolExecutor(2) as executor:
        same(serial, run_pieces(noise, PIECES, seed=1, executor=executor))
    alone = run_pieces(noise, {("a", 2): (1.0,)}, seed=1)
    assert alone.tables["a", 2].equals(serial.tables["a", 2])
    assert not serial.tables["a", 1].equals(serial.tables["a", 2])


def test_one_failure_loses_no_other_piece_and_is_tried_again(tmp_path):
    pieces = {("bad",): (-1.0,), ("worse",): ("text",), **PIECES}
    for resumed in (0, 3):
        outcome = run_pieces(noise, pieces, seed=1, folder=tmp_path)
        assert (list(outcome.tables), outcome.resumed) == (list(PIECES), resumed)
        assert outcome.failures["bad",] == "A scale cannot be negative."
        assert outcome.failures["worse",].startswith("TypeError")


class Fuse:
    left = 0


def interrupted(scale, *, seed):
    Fuse.left -= 1
    if Fuse.left == 0:
        raise KeyboardInterrupt
    return noise(scale, seed=seed)


@pytest.mark.parametrize("seed", [1, None])
def test_an_interrupted_run_resumes(tmp_path, seed):
    Fuse.left = 3
    with pytest.raises(KeyboardInterrupt):
        run_pieces(interrupted, PIECES, seed=seed, folder=tmp_path)
    outcome = run_pieces(interrupted, PIECES, seed=seed, folder=tmp_path)
    assert outcome.resumed == 2
    same(outcome, run_pieces(noise, PIECES, seed=lasting_seed(seed, tmp_path)))


def test_changed_inputs_and_damaged_files_are_run_again(tmp_path):
    first = run_pieces(noise, PIECES, seed=1, folder=tmp_path)
    next(tmp_path.glob("*.json")).write_text('{"table": {"x": [')
    again = run_pieces(noise, PIECES, seed=1, folder=tmp_path)
    assert again.resumed == 2
    same(first, again)
    assert run_pieces(noise, PIECES | {("a", 1): (3.0,)}, seed=1, folder=tmp_path).resumed == 2
    assert run_pieces(noise, PIECES, seed=2, folder=tmp_path).resumed == 0


def test_fingerprints_see_ties_attributes_arguments_and_code():
    def net(ties=((0, 1),), clubs=("a", "b"), **options):
        nodes = pd.DataFrame({"id": range(3), "clubs": [set(clubs), {"a"}, set()]})
        return ek.Network.from_tables(list(ties), nodes, **options)

    def scaled(factor):
        return lambda x: factor * x

    values = [net(), net([(1, 0)]), net(clubs="ac"), net(nonrespondents=[2])]
    values += [ek.Model(f"edges + gwesp({decay})") for decay in (0.25, 0.5)]
    values += [scaled(1), scaled(2), lambda x: x + 1, lambda x: x + 2]
    assert len({Fingerprints().of(value) for value in values}) == len(values)
    assert Fingerprints().of(net()) == Fingerprints().of(net())


@pytest.mark.parametrize("define", [ek.term, ek.constraint])
def test_fingerprints_see_an_edit_to_a_custom_definition(define):
    def edition(result, weight):
        scope = {"__name__": "script", "WEIGHT": weight}
        exec(f"def edited(net, i, j): return {result} + sum(WEIGHT for _ in range(2))", scope)
        return Fingerprints().of(define(scope["edited"])())

    assert edition(1, 1) == edition(1, 1)
    assert len({edition(1, 1), edition(2, 1), edition(1, 2)}) == 3


def test_fingerprints_are_the_same_in_another_process():
    value = "(ek.Model('edges + gwesp(0.5)'), {'chess', 'band', 'art'}, lambda x: x in {'a', 'b'})"
    custom = "(ek.term(lambda net, i, j, k=2: k)(), ek.dyad_term(lambda dyad: 1)())"
    code = (
        "import ergmkit as ek; from ergmkit.batch.fingerprint import Fingerprints\n"
        f"print(Fingerprints().of([{value}, {custom}]))"
    )
    runs = {subprocess.check_output([sys.executable, "-c", code]) for _ in range(2)}
    assert len(runs) == 1


def test_a_file_cannot_be_the_folder(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(ek.DataError, match="taken as a folder"):
        run_pieces(noise, PIECES, folder=tmp_path / "taken")
