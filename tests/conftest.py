import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["TRAJSEG_OFFLINE"] = "1"
os.environ["MPLBACKEND"] = "Agg"

# The first example of a property test may wait for a kernel to compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_folder(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs other people's data in ../shared/{name}, which isn't ours to ship")
    return SHARED / name


@pytest.fixture(scope="session")
def shared_data():
    return shared_folder("data")


@pytest.fixture(scope="session")
def shared_reference():
    return shared_folder("reference")


def pytest_itemcollected(item):
    """Tests in a browser, of notebooks and on real data are slow without being marked."""
    in_slow_folder = item.path.parent.name in ("browser", "notebooks")
    if in_slow_folder or {"shared_data", "shared_reference"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)
