"""Run the notebooks, picture their widgets, and let Sphinx make the site in build/book."""

import argparse
import sys

from .site import BUILD, build

parser = argparse.ArgumentParser(prog="python -m book", description=__doc__)
parser.add_argument("patterns", nargs="*", help="run only the notebooks with this in their path")
parser.add_argument("--only", action="store_true", help="leave all other pages out of the site")
parser.add_argument("--without-answers", action="store_true", help="leave out the worked answers")

if __name__ == "__main__":
    given = parser.parse_args()
    status = build(BUILD, given.patterns, only=given.only, answers=not given.without_answers)
    serve = f"python -m http.server --bind 127.0.0.1 --directory {BUILD / 'book'}"
    print(f"The book is built. To read it, run: {serve}" if status == 0 else "The book has faults.")
    sys.exit(status)
