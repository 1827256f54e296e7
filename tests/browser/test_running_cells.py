import pytest

from tests.browser.notebook import PANEL
from tests.browser.test_graph_editor import Editor


@pytest.mark.parametrize("cell", ["time.sleep(2)", "await asyncio.sleep(2)"])
def test_no_edit_is_lost_while_a_cell_runs(notebook, cell):
    editor = Editor(notebook)
    start = f"(code) => {{ {PANEL}.sessionContext.session.kernel.requestExecute({{ code }}) }}"
    notebook.page.evaluate(start, f"import asyncio, time\n{cell}")
    notebook.page.wait_for_timeout(300)
    editor.type("radius, exactly", "20")
    editor.type("duration, exactly", "96")
    notebook.until("rule('stopover') == Disk(20_000) & MinDuration('4 days')")
