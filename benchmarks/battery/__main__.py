"""Print how often each default finds what isn't there, and misses what is, as Markdown tables."""

import argparse
from importlib import import_module

# Each is a module beside this one, whose `table_lines(runs)` yields its tables.
METHODS = ("rules", "dbbmm")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.battery", description=__doc__)
    parser.add_argument("--only", choices=METHODS, help="one method's tables")
    parser.add_argument("--runs", type=int, default=20, help="tracks for each cell")
    arguments = parser.parse_args()
    for method in [arguments.only] if arguments.only else METHODS:
        for line in import_module(f".{method}", __package__).table_lines(arguments.runs):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
