"""Files that cannot be loaded say why."""

import io
import json
import pickle
import zipfile

import numpy as np
import pytest

import ergmkit as ek
from ergmkit.model.registry import installed
from ergmkit.terms import edges, nodecov
from support.saved import assert_same


@pytest.fixture(scope="module")
def net():
    return ek.datasets.school(20, complete=True)


@pytest.fixture
def path(net, tmp_path):
    ek.fit("edges + nodematch('sex')", net).save(tmp_path / "fit.ergmkit")
    return tmp_path / "fit.ergmkit"


def rewrite(path, change):
    """`change` gets the document and the other members."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["ergmkit.json"])
    change(document, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"ergmkit.json": json.dumps(document)}).items():
            archive.writestr(name, content)


def test_a_file_cut_anywhere_is_refused(path):
    whole = path.read_bytes()
    for size in [*range(0, len(whole), 37), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(ek.DataError, match="truncated"):
            ek.load(path)


def test_a_changed_byte_never_changes_the_result(path):
    whole, original, refused = path.read_bytes(), ek.load(path), 0
    for place in range(0, len(whole), 23):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert_same(ek.load(path), original)
        except ek.DataError:
            refused += 1
    assert refused > 100


def test_foreign_and_absent_files_are_refused(path):
    path.write_bytes(pickle.dumps({"coef": 1}))
    np.savez(path.with_suffix(".npz"), coef=[1])
    for foreign in (path, path.with_suffix(".npz")):
        with pytest.raises(ek.DataError, match="not a result saved by ergmkit"):
            ek.load(foreign)
    with pytest.raises(ek.DataError, match="Cannot read"):
        ek.load(path.with_name("absent"))


def test_a_newer_version_names_the_release_to_install(path):
    rewrite(path, lambda doc, _: doc.update(version=2, packages={"ergmkit": "9.1"}))
    with pytest.raises(ek.DataError, match=r"version 2 .* Upgrade ergmkit to 9\.1"):
        ek.load(path)


@pytest.mark.parametrize("ties", [[[0, 20]], [[-1, 2]], [[1, 2, 3]], np.array([[0, None]])])
def test_impossible_and_pickled_arrays_are_refused(path, ties):
    content = io.BytesIO()
    np.save(content, ties)
    rewrite(path, lambda doc, members: members.update({doc["network"]["ties"]: content.getvalue()}))
    with pytest.raises(ek.DataError, match="damaged"):
        ek.load(path)


def test_a_missing_plugin_is_named_and_the_numbers_stay_readable(net, path, monkeypatch):
    about = path.parent / "ergmkit_kin-1.4.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: ergmkit-kin\nVersion: 1.4\n")
    (about / "entry_points.txt").write_text("[ergmkit.terms]\nkinship = saved_kin:kinship\n")
    (path.parent / "saved_kin.py").write_text(
        "import ergmkit\n"
        "@ergmkit.dyad_term\n"
        "def kinship(dyad, attr): return dyad.tail[attr] == dyad.head[attr]\n"
    )
    try:
        with monkeypatch.context() as patch:
            patch.syspath_prepend(path.parent)
            installed.cache_clear()
            ek.fit("edges + kinship('sex')", net).save(path)
            expected = ek.load(path).coef
    finally:
        installed.cache_clear()
    with pytest.raises(ek.PluginError, match=r"'kinship' is not .* Install ergmkit-kin 1\.4"):
        ek.load(path)
    fit = ek.load(path, check_model=False)
    assert_same(fit.coef, expected)
    assert 'kinship("sex")' in repr(fit)
    with pytest.raises(ek.PluginError, match="ergmkit-kin"):
        ek.gof(fit)


def test_a_term_from_a_script_must_be_defined_again_and_unchanged(net, path):
    def define(weight):
        return ek.dyad_term(lambda dyad: weight * dyad.tail["grade"], name="saved_gap")

    fit = ek.fit(edges() + define(1)(), net)
    fit.save(path)
    assert_same(ek.load(path).coef, fit.coef)
    define(2)
    with pytest.raises(ek.PluginError, match=r"no longer computes .* saved_gap changed"):
        ek.load(path)
    rewrite(path, lambda document, _: document["model"]["terms"][1].update(name="unheard_of"))
    with pytest.raises(ek.PluginError, match="'unheard_of' was defined in a script"):
        ek.load(path)
    assert_same(ek.load(path, variables={"unheard_of": define(1)}).coef, fit.coef)


def test_a_function_argument_is_asked_for_by_name(net, path):
    def squared(nodes):
        return nodes["grade"] ** 2

    fit = ek.fit(edges() + nodecov(squared), net)
    fit.save(path)
    with pytest.raises(ek.PluginError, match=r"of nodecov .* variables=\{'squared'"):
        ek.load(path)
    assert ek.load(path, variables={"squared": squared}).model == fit.model


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    def disk_full(*_, **__):
        raise OSError(28, "No space left on device")

    fit, before = ek.load(path), path.read_bytes()
    monkeypatch.setattr(np.lib.format, "write_array", disk_full)
    with pytest.raises(ek.DataError, match="No space left"):
        fit.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
