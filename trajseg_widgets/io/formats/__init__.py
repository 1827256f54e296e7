"""One loader per file format. Each gives a `Table`; `load.py` picks among them."""
