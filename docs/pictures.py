"""Remake the guides' pictures: `python -m docs.pictures`, or `python -m docs.pictures NAME`."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parent


def code_of(page: Path) -> str:
    """The page's blocks of Python, joined into one script."""
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


def pictures_of(guide: Path) -> list[str]:
    """The names of the pictures that a guide shows. Its code saves a file of each name."""
    return re.findall(r"\]\(\.\./images/([\w-]+\.png)\)", guide.read_text("utf-8"))


def run_page(page: Path, folder: Path) -> subprocess.CompletedProcess[str]:
    """Run the page's code as a script in this folder."""
    script = folder / "page.py"
    script.write_text(code_of(page), "utf-8")
    return subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)


def remake_pictures(guide: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if (run := run_page(guide, Path(folder))).returncode:
            sys.exit(run.stderr)
        for name in pictures_of(guide):
            print(shutil.copy(Path(folder, name), DOCS / "images"))


if __name__ == "__main__":
    for pattern in sys.argv[1:] or ["*"]:
        for guide in sorted(DOCS.glob(f"guides/{pattern}.md")):
            remake_pictures(guide)
