import threading

import pytest

from trajseg_widgets.widgets import memory

LONG, SHORT = range(memory.LONG_TRACK + 1), range(memory.LONG_TRACK)


@pytest.mark.parametrize(
    ("track", "longest_wait", "overlaps"), [(LONG, 60, False), (LONG, 0, True), (SHORT, 60, True)]
)
def test_jobs_wait_their_turn_only_on_long_tracks_and_not_for_ever(
    track, longest_wait, overlaps, monkeypatch
):
    monkeypatch.setattr(memory, "LONGEST_WAIT", longest_wait)
    has_run = threading.Event()
    second = threading.Thread(target=memory.in_turn, args=(track, has_run.set))

    def first():
        second.start()
        return has_run.wait(60 if overlaps else 0.1)

    assert memory.in_turn(track, first) == overlaps
    second.join()
    assert has_run.is_set()
