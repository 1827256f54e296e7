import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from book import gallery


def test_each_figure_links_to_its_own_section(tmp_path):
    cells = []
    for name, title in (("Figure 2.1", "decreasing criteria"), ("Figure 2.10", "in O(log n)")):
        marked = {"text/html": {"verdict": name}}
        outputs = [
            new_output("display_data", {"image/png": "AAAA"}),
            new_output("display_data", {"text/html": "<p>"}, metadata=marked),
        ]
        cells += [new_markdown_cell(f"## {name}: {title}"), new_code_cell(outputs=outputs)]
    (tmp_path / "notebooks" / "papers").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells), tmp_path / "notebooks" / "papers" / "all.ipynb")
    gallery.write(tmp_path)
    page = (tmp_path / "gallery.md").read_text("utf-8")
    assert "all.ipynb#figure-21-decreasing-criteria)" in page
    assert "all.ipynb#figure-210-in-olog-n)" in page
