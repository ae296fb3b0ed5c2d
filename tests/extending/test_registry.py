"""Discovery, and plugins that are broken in each way."""

import sys

import pytest

import ergmkit as ek
from ergmkit.cli.main import main
from ergmkit.model.registry import installed
from ergmkit.testing import example_network

NET = example_network()
WORKING = '''
import ergmkit as ek

@ek.dyad_term
def doubled(dyad):
    """Twice the ties."""
    return 2
'''
OTHER_ABI = """
from ergmkit.plugin import BoundTerm, CLibrary, define_term

@define_term()
def ancient(net):
    return BoundTerm(("ancient",), CLibrary("plugin_old._kernels").kernel("ancient"))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a distribution of one package on the path."""

    def install(name, source, *entries):
        module = f"plugin_{name}"
        (tmp_path / module).mkdir()
        (tmp_path / module / "__init__.py").write_text(source)
        info = tmp_path / f"dist_{name}-1.2.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: dist-{name}\nVersion: 1.2\n")
        lines = "\n".join(entry.format(module) for entry in entries)
        (info / "entry_points.txt").write_text(f"[ergmkit.terms]\n{lines}\n")
        monkeypatch.syspath_prepend(tmp_path)
        installed.cache_clear()

    yield install
    installed.cache_clear()
    for module in [name for name in sys.modules if name.startswith("plugin_")]:
        del sys.modules[module]


@pytest.fixture
def command(capsys):
    def command(*arguments, code=0):
        assert main([*map(str, arguments)]) == code
        return "".join(capsys.readouterr())

    return command


def assert_the_rest_works(command):
    assert ek.statistics("edges", NET).item() == len(NET.ties)
    assert "\ngwesp " in command("terms")


def test_a_plugin_loads_on_first_use(install, command):
    install("good", WORKING, "doubled = {}:doubled")
    ek.statistics("edges", NET)
    assert "doubled" in dir(ek.terms) and "plugin_good" not in sys.modules
    assert ek.statistics("doubled", NET).item() == 2 * len(NET.ties)
    assert "dist-good 1.2\n  term doubled: Twice the ties." in command("plugins")
    assert "[dist-good] Twice the ties." in command("terms", "--search", "twice the")
    assert "From: dist-good 1.2" in command("terms", "doubled")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_package", "no_such_package"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "has no attribute"),
        ("def faulty(): ...", "not the definition of a term"),
        ("from ergmkit.constraints import bd as faulty", "not the definition of a term"),
    ],
)
def test_a_broken_plugin(install, command, source, cause):
    install("bad", source, "faulty = {}:faulty")
    with pytest.raises(ek.PluginError, match=f"dist-bad 1.2.*{cause}"):
        ek.Model("edges + faulty")
    assert "faulty: BROKEN" in command("plugins")
    assert "edges" in ek.terms.__all__ and "faulty" not in ek.terms.__all__
    assert_the_rest_works(command)


def test_unreadable_entry_points(install, command):
    install("torn", "", "no equals sign")
    assert "dist-torn cannot be read" in command("plugins")
    assert_the_rest_works(command)


def test_another_abi(install, command, compile_c, tmp_path):
    source = '#include "ergmkit.h"\nEK_EXPORT const ek_kernel ancient = {.abi = EK_ABI + 41};'
    install("old", OTHER_ABI, "ancient = {}:ancient")
    compile_c(source, tmp_path / "plugin_old" / "_kernels")
    with pytest.raises(ek.PluginError, match=r"dist-old.*built for ABI 4\d"):
        ek.statistics("ancient", NET)
    assert "ancient: BROKEN" in command("plugins")
    assert_the_rest_works(command)


def test_two_plugins_with_one_name(install, command):
    install("one", WORKING, "doubled = {}:doubled", "twice = {}:doubled")
    install("two", WORKING, "doubled = {}:doubled")
    with pytest.raises(ek.PluginError, match=r"dist-one 1\.2 and dist-two 1\.2"):
        ek.Model("doubled")
    assert command("plugins").count("CLASH") == 2
    assert ek.statistics("twice", NET).item() == 2 * len(NET.ties)


def test_a_built_in_keeps_its_name(install):
    install("greedy", "raise RuntimeError", "edges = {}:edges")
    with pytest.warns(ek.ErgmWarning, match="dist-greedy.*built-in keeps"):
        assert ek.statistics("edges", NET).item() == len(NET.ties)


def test_definitions_in_this_process():
    for factor in (2, 3):
        latest = ek.dyad_term(lambda dyad, k=factor: k, name="scaled")
    assert ek.terms.scaled is latest
    assert ek.statistics("scaled", NET).item() == 3 * len(NET.ties)
    assert ek.Model("other", variables={"other": latest}) == ek.Model(latest())
    ek.dyad_term(lambda dyad: 0, name="edges")
    with pytest.warns(ek.ErgmWarning, match="rename it"):
        assert ek.statistics("edges", NET).item() == len(NET.ties)


def test_suggestions(command):
    with pytest.raises(ek.ErgmError, match="Did you mean nodematch") as caught:
        ek.terms.nodemach  # noqa: B018
    assert isinstance(caught.value, AttributeError) and not hasattr(ek.terms, "nodemach")
    with pytest.raises(ImportError, match="Did you mean observed"):
        from ergmkit.constraints import Observd  # noqa: F401
    with pytest.raises(ek.ModelError, match="It is a constraint"):
        ek.Model("edges + bd(maxout=5)")
    assert "Did you mean mutual" in command("terms", "mutal", code=2)
    assert "maxout" in command("constraints", "bd")


@pytest.mark.parametrize("name", ["1st", "my terms", "class", "numpy", "ergmkit", "json", "a-"])
def test_new_plugin_refuses_bad_names(name, command, tmp_path):
    assert "error" in command("new-plugin", tmp_path / name, code=2)
    assert not any(tmp_path.iterdir())


def test_new_plugin_overwrites_nothing(command, tmp_path):
    command("new-plugin", tmp_path / "ergmkit-mine", "--c")
    assert (tmp_path / "ergmkit-mine/src/ergmkit_mine/ergmkit.h").is_file()
    assert "already exists" in command("new-plugin", tmp_path / "ergmkit-mine", code=2)
