"""The C guide needs compiling, so tests/test_docs.py leaves its `c` and `py` blocks to this."""

import re
from pathlib import Path

GUIDE = Path(__file__).resolve().parents[2] / "docs" / "extending" / "c.md"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE.read_text("utf-8"), re.S | re.M)


def test_the_guide_compiles_and_passes_its_checks(compile_c, tmp_path, monkeypatch):
    compile_c("\n".join(blocks("c")), tmp_path / "my_kernels")
    monkeypatch.syspath_prepend(tmp_path)
    scope = {"__name__": "guide"}
    exec("\n".join(blocks("py")), scope)
    assert scope["ours"].sum() > 0 and "parity" in scope
