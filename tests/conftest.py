from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data and reference values beside the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the folder ../shared")
    return SHARED
