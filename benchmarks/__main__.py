"""Run the benchmarks, print their tables, and rewrite the docs' pages of figures."""

import argparse
import importlib
import os
import pickle
import platform
from importlib.metadata import version
from pathlib import Path

from .report import AreaResults, area_tables, write_pages
from .scaling import SIZES, measure_area

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "build" / "benchmarks"
AREAS = {
    "peers": "Against Python peers",
    "browser": "In the browser",
    "tracks": "Tracks and results",
    "studies": "Studies",
    "criteria": "Criteria",
    "dbbmm": "dBBMM",
    "similarity": "Similarity",
    "files": "Files and cleaning",
    "settings": "Simulators and settings",
    "views": "Views",
    "steppers": "Steppers",
    "figures": "Figures",
}


def describe_machine() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "pandas"))
    system = f"{os.cpu_count()} cores of {platform.machine()} under {platform.system()}"
    return f"{system}, with Python {platform.python_version()}, {libraries}"


def run_area(name: str, largest: int, only: str) -> AreaResults:
    module = importlib.import_module(f"{__package__}.{name}")
    if name == "browser":
        comparisons, latencies = module.measure_in_browser(largest, only)
        return AreaResults(describe_machine(), comparisons, [], latencies)
    comparisons = list(module.comparisons()) if hasattr(module, "comparisons") and not only else []
    chosen = [operation for operation in module.OPERATIONS if only in operation.name]
    return AreaResults(describe_machine(), comparisons, measure_area(name, chosen, largest))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--areas", nargs="+", choices=AREAS, default=AREAS)
    parser.add_argument(
        "--only", default="", help="time just the operations with this in their name"
    )
    parser.add_argument("--largest", type=int, default=SIZES[-1], help="the most fixes to try")
    options = parser.parse_args()
    is_whole = not options.only and options.largest == SIZES[-1]

    RESULTS.mkdir(parents=True, exist_ok=True)
    files = {name: RESULTS / f"{name}.pickle" for name in AREAS}
    for name in options.areas:
        results = run_area(name, options.largest, options.only)
        print(area_tables(AREAS[name], results), flush=True)
        if is_whole:
            files[name].write_bytes(pickle.dumps(results))
    if is_whole and all(file.exists() for file in files.values()):
        areas = {AREAS[name]: pickle.loads(file.read_bytes()) for name, file in files.items()}
        write_pages(ROOT / "docs", areas)


if __name__ == "__main__":
    main()
