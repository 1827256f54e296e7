"""Whatever the input: the right result or a clear error."""

import io
from datetime import datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trajseg_widgets as ts
from tests.io.samples import STUDY

pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Conversion of an array:DeprecationWarning",  # pyproj, on one point
)

DATE_ORDERS = {
    "%Y-%m-%d %H:%M:%S": None,
    "%d/%m/%Y %H:%M": "dmy",
    "%m/%d/%Y %I:%M %p": "mdy",
    "%d.%m.%y %H:%M": "dmy",
    "%d %b %Y %H:%M": None,
}
ROWS = st.lists(
    st.tuples(
        st.sampled_from(["007", "7", "Kees", "a b", None]),
        st.none() | st.integers(0, 30).map(lambda n: datetime(2021, 5, 1) + n * timedelta(0.7)),
        st.none() | st.integers(-200_000, 400_000).map(lambda n: n / 1000),
        st.sampled_from([1.25, -33.5, 89.0, 91.0]),
    ),
    min_size=1,
    max_size=12,
)


def naive_fixes(rows):
    fixes = {}
    for name, time, lon, lat in rows:
        if None not in (name, time, lon) and -180 <= lon <= 360 and abs(lat) <= 90:
            fixes.setdefault((name, time), (round(lon - 360 * (lon > 180), 6), lat))
    return fixes


@pytest.mark.slow
@settings(max_examples=120)
@given(ROWS, st.sampled_from(",;\t"), st.sampled_from(".,"), st.sampled_from([*DATE_ORDERS]))
def test_any_spelling_gives_the_fixes_of_the_naive_reader(rows, separator, decimal, format):
    # Enough sound rows that the file as a whole makes sense.
    rows += [("Adri", datetime(2021, 5, 1, hour), 5.5, 52.5) for hour in range(len(rows) + 1)]
    frame = pd.DataFrame(rows, columns=["ID", "Date time", "Lon", "Lat"])
    text = frame.to_csv(sep=separator, decimal=decimal, date_format=format, index=False)
    try:
        tracks = ts.read_tracks(io.StringIO("A title\n" + text))
    except ts.io.ReaderQuestion as asked:
        if asked.argument != "date_order":
            raise
        tracks = ts.read_tracks(io.StringIO(text), date_order=DATE_ORDERS[format])
    found = {
        (name, time.tz_localize(None)): (round(lon, 6), lat)
        for name, track in tracks.items()
        for time, lon, lat in zip(track.timestamps, track.x, track.y, strict=True)
    }
    assert found == naive_fixes(rows)
    assert tracks.report.kept + len(tracks.set_aside) == tracks.report.rows == len(rows)


def read_answering_questions(make_source, choice):
    """Read as the upload form does. Only errors that the reader words itself may come out."""
    options = {}
    for _ in range(6):
        try:
            tracks = ts.read_tracks(make_source(), **options)
        except ts.io.ReaderQuestion as asked:
            if not asked.candidates:
                return
            options[asked.argument] = [*asked.candidates][choice % len(asked.candidates)]
        except ValueError as error:
            origin = pytest.ExceptionInfo.from_exception(error).traceback[-1].path
            if "trajseg_widgets" not in Path(origin).parts:
                raise
            return
        else:
            fixes = sum(len(track.to_dataframe()) for track in tracks.values())
            assert fixes + len(tracks.set_aside) == tracks.report.rows
            return


CELLS = st.sampled_from(
    [
        *["", " ", "NA", "inf", "-1", "0", "7", "1e400", "1,234", "52,5", "5.5", "1" * 25, "true"],
        *["2021-03-04", "03/04/2021", "31/31/21", "10:00", "25:61", "2021-10-31 02:30+25:00"],
        *["4 May 21", "0000-00-00", "1700000000", "44277.5", "20210304", "é", "=1", "5 W", "²"],
    ]
)
NAMES = st.sampled_from(
    [
        *["id", "tag", "time", "date", "timestamp", "frame", "year", "month", "day", "hour"],
        *["lon", "lat", "x", "y", "visible", "sensor-type", "speed"],
    ]
)
VALUES = st.sampled_from(
    [
        CELLS,
        st.floats(),
        st.floats(-90, 90),
        st.integers(-3, 40),
        st.integers(),
        st.booleans(),
        st.none() | st.just([1]),
        st.datetimes(),
        st.timedeltas(timedelta(-99), timedelta(99)),
        st.none() | CELLS | st.floats() | st.dates(),
    ]
)


@st.composite
def odd_frames(draw):
    names = draw(st.sampled_from([["time", "lon", "lat"], ["date", "time", "x", "y"], []]))
    names = names + draw(st.lists(NAMES, max_size=5))
    size = draw(st.integers(1, 7))
    columns = [draw(st.lists(draw(VALUES), min_size=size, max_size=size)) for _ in names]
    for column, name in zip(columns, names, strict=True):
        if name in ("lon", "lat", "x", "y") and draw(st.integers(0, 9)):
            column[:] = range(size)
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")


@pytest.mark.slow
@settings(max_examples=200)
@given(odd_frames(), st.booleans(), st.integers(0, 5))
def test_odd_tables(frame, as_text, choice):
    text = frame.to_csv(index=False)
    read_answering_questions(lambda: io.StringIO(text) if as_text else frame, choice)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, len(STUDY)), st.integers(0, 30), st.text(',;"\n\r\0 -:/.9eé')),
        max_size=4,
    ),
    st.integers(0, 5),
)
def test_damaged_files(edits, choice):
    text = STUDY
    for start, length, insert in edits:
        text = text[:start] + insert + text[start + length :]
    read_answering_questions(lambda: io.StringIO(text), choice)
