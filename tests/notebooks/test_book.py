"""The book's own logic, on notebooks made by hand. CI builds the whole book."""

import base64
import json
from pathlib import Path

import ipywidgets
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import trajseg_widgets as ts
from book import contents, gallery, probe, widgets
from book.running import WIDGET_VIEW, run_notebook

ROOT = Path(__file__).resolve().parents[2]


def notebook_with(*outputs):
    return new_notebook(cells=[new_code_cell(outputs=list(outputs))])


def picture(content=b"figure", **metadata):
    data = {"image/png": base64.b64encode(content).decode()}
    return new_output("display_data", data, metadata=metadata)


def verdict(name):
    metadata = {"text/html": {"verdict": name}}
    return new_output("display_data", {"text/html": f"<p>{name} holds</p>"}, metadata=metadata)


def write_gallery(source, *sections):
    cells = []
    for outputs in sections:
        cells += [new_markdown_cell("## A section"), new_code_cell(outputs=outputs)]
    (source / "notebooks" / "papers").mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells), source / "notebooks" / "papers" / "all.ipynb")
    gallery.write(source)
    return (source / "gallery.md").read_text("utf-8")


def test_a_widget_that_no_notebook_shows_is_missed():
    public = widgets.missing_widgets([])
    assert {"Explorer", "ExportPanel", "HmmStepper", "TrackMap"} <= set(public)
    assert "Link" not in public
    others = [name for name in public if name != "TrackMap"]
    assert widgets.missing_widgets([notebook_with(picture(shows=others))]) == ["TrackMap"]


def test_widgets_in_a_box_count_as_shown():
    timeline = ts.widgets.Timeline()
    box = ipywidgets.VBox([ipywidgets.HBox([timeline]), ipywidgets.Label()])
    assert probe.shown_kinds(box) == {"Timeline", "Label"}
    timeline.close()


def test_a_similarity_view_in_a_box_is_saved_with_its_results(tmp_path):
    view = ts.widgets.SimilarityView(dict(list(ts.datasets.simulate_lobby().items())[:3]))
    box = ipywidgets.VBox([view])
    probe.save_widget(box.model_id, tmp_path / "saved.json")
    assert view._shown
    assert json.loads((tmp_path / "saved.json").read_text("utf-8"))["shows"] == ["SimilarityView"]
    view.close()


def test_only_a_still_is_called_one():
    notebook = notebook_with(picture(), picture(shows=["Timeline"]))
    widgets.caption_stills(notebook)
    figure, caption, still = notebook.cells[0].outputs
    assert widgets.CAPTION in caption.data["text/html"]
    assert widgets.is_still(still)
    assert not widgets.is_still(figure)


def test_a_stepper_gets_a_page_that_its_text_cannot_break(tmp_path):
    state = {"source": "</script><b>"}
    saved = {"kind": "CodeStepper", "manager_state": state, "view_specs": [{"model_id": "a"}]}
    view = new_output("display_data", {WIDGET_VIEW: {"model_id": "a"}}, metadata={"widget": saved})
    (tmp_path / "widgets").mkdir()
    widgets.embed_steppers(notebook_with(view), Path("notebooks/course/one.ipynb"), tmp_path)

    assert "src='../../_static/widgets/one-0.html'" in view.data["text/html"]
    page = (tmp_path / "widgets" / "one-0.html").read_text("utf-8")
    assert json.loads(page.split('widget-state+json">')[1].split("</script>")[0]) == state


def test_the_gallery_is_in_the_papers_order_and_prefers_a_figure_to_a_still(tmp_path):
    page = write_gallery(
        tmp_path,
        [picture(), verdict("Porikli Figure 1")],
        [picture(b"still", shows=["TrackMap"]), picture(b"ten"), verdict("Figure 2.10")],
        [picture(b"nine"), verdict("Figure 2.9"), verdict("Theorem 4")],
    )
    headings = [line.lstrip("# ") for line in page.splitlines() if line.startswith("##")]
    assert headings == [
        "Alewijnse (2013)",
        "Figure 2.9",
        "Figure 2.10",
        "Porikli (2004)",
        "Figure 1",
    ]
    assert (tmp_path / "gallery" / "Figure-2-10.png").read_bytes() == b"ten"


def test_the_gallery_prefers_a_table_to_a_still(tmp_path):
    credit, table = (new_output("display_data", {"text/html": html}) for html in ("<p>", "<table>"))
    still = picture(shows=["TableInspector"])
    page = write_gallery(tmp_path, [credit, still, table, verdict("Table 3.2")])
    assert "<div class='gallery-table'><table></div>" in page
    assert ".png" not in page


def test_a_figure_cannot_borrow_the_picture_of_the_section_before(tmp_path):
    with pytest.raises(ValueError, match=r"Figure 2\.2 has no picture"):
        write_gallery(tmp_path, [picture(), verdict("Figure 2.1")], [verdict("Figure 2.2")])


def test_the_contents_list_every_page():
    entries = [entry for part in contents.PARTS.values() for entry in part]
    pages = [*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]
    pages += ROOT.glob("notebooks/[!.]*/*.ipynb")
    names = [page.relative_to(ROOT).with_suffix("") for page in pages]
    assert [name for name in names if not any(map(name.match, entries))] == []


def test_a_widget_is_saved_as_it_stood_after_its_cell(tmp_path):
    sources = [
        "import ipywidgets\nlabel = ipywidgets.Label('before')\nlabel",
        "label.value = 'after'\nwith ipywidgets.Output():\n    print('out of sight')",
    ]
    nbformat.write(new_notebook(cells=[*map(new_code_cell, sources)]), tmp_path / "one.ipynb")
    (output,) = run_notebook(tmp_path / "one.ipynb").cells[0].outputs
    models = output.metadata["widget"]["manager_state"]["state"].values()
    assert [m["state"]["value"] for m in models if m["model_name"] == "LabelModel"] == ["before"]


@pytest.mark.slow
def test_the_builders_folders_stay_out_of_the_book(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAJSEG_OFFLINE", "1")
    monkeypatch.setenv("TRAJSEG_DATA", str(tmp_path / "private"))
    source = "import trajseg_widgets as ts\nexample = ts.datasets.load_or_simulate('leroy')"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), tmp_path / "one.ipynb")
    shown = json.dumps(run_notebook(tmp_path / "one.ipynb").cells[0].outputs)
    assert "SIMULATED" in shown
    assert "private" not in shown
