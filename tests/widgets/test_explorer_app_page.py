"""Each page of the app is a kernel of its own. These tests stand in for it with `resume`."""

import pytest

import trajseg_widgets as ts
from trajseg_widgets.widgets.app_page import resume

pytestmark = pytest.mark.slow

GOOSE = ts.datasets.simulate_goose(0, 300).track
FISHER = ts.datasets.simulate_fisher(n_fixes=401).track


def as_csv(track):
    return track.to_dataframe()[["time", "lon", "lat"]].to_csv(index=False).encode()


class Tab:
    """A browser's tab: an address, and the explorer of its page's kernel."""

    def __init__(self, file, memory, monkeypatch):
        self.file, self.memory, self.monkeypatch = file, memory, monkeypatch
        self.address, self.explorer = "", None
        self.reload()

    def reload(self):
        if self.explorer:
            self.explorer.close()
        self.monkeypatch.setenv("QUERY_STRING", self.address)
        known = set(self.memory.glob("*.page"))
        self.explorer = resume(self.file, str(self.memory))
        (own,) = set(self.memory.glob("*.page")) - known
        self.address = f"token=secret&page={own.stem}"
        return self.explorer

    def upload(self, name, content):
        panel = self.explorer.panels.show("Data")
        data = content if isinstance(content, bytes) else as_csv(content)
        message = {"transfer": name, "name": name, "offset": 0, "total": len(data), "isLast": True}
        panel._dispatch(None, {"type": "upload", **message}, [data])
        panel.wait()


@pytest.fixture
def open_tab(tmp_path, monkeypatch):
    (memory := tmp_path / "memory").mkdir()
    (file := tmp_path / "goose.csv").write_bytes(as_csv(GOOSE))
    tabs = []
    yield lambda: tabs.append(Tab(str(file), memory, monkeypatch)) or tabs[-1]
    for tab in tabs:
        tab.explorer.close()


def test_untouched_suggestions_still_adapt_after_a_reload(open_tab):
    tab = open_tab()
    tab.explorer.pin()
    assert list(tab.reload().pinned) == ["Pin A"]
    tab.upload("fisher.csv", FISHER)
    assert tab.explorer.graph == ts.suggest_rules(tab.explorer.tracks)


def test_the_file_that_undo_leads_back_to_outlasts_a_reload(open_tab):
    tab = open_tab()
    tab.upload("first.csv", FISHER)
    tab.reload()
    tab.upload("second.csv", FISHER[:100])
    tab.explorer.undo()
    assert (tab.reload().tracks.source, len(tab.explorer.track)) == ("first.csv", len(FISHER))


def test_two_tabs_keep_their_own_work_and_a_new_one_takes_the_newest(open_tab):
    one, other = open_tab(), open_tab()
    one.upload("fisher.csv", FISHER)
    other.explorer.max_gap = "5h"
    assert open_tab().explorer.max_gap == "5h"
    assert (len(one.reload().track), one.explorer.max_gap) == (len(FISHER), None)
    assert (len(other.reload().track), other.explorer.max_gap) == (len(GOOSE), "5h")


def test_a_loaded_time_zone_still_waits_for_its_file_after_a_reload(open_tab):
    tab = open_tab()
    settings = ts.Settings(tab.explorer.graph, reading={"timezone": "America/New_York"})
    tab.upload("settings.json", settings.to_json().encode())
    tab.reload()
    rows = "".join(f"2024-01-05 12:0{minute}:00,5.{minute},50\n" for minute in range(9))
    tab.upload("local.csv", f"time,lon,lat\n{rows}".encode())
    assert tab.explorer.track.timestamps[0].tz_convert("UTC").hour == 17


def test_a_drawing_outlasts_a_reload(open_tab):
    tab, drawing = open_tab(), ts.datasets.teaching_track().track
    tab.explorer.tracks = {"drawing": drawing}
    assert tab.reload().track.x.tolist() == drawing.x.tolist()
