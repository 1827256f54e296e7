"""KML, read here because GDAL drops the times of a track's fixes."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pandas as pd

from .. import columns
from ..options import ReadOptions
from ..raw_table import NoFixes, RawTable, with_repeats_numbered

Row = dict[str, str | None]


def load_kml(path: Path, options: ReadOptions) -> RawTable:
    """Read each placemark with a gx:Track as an individual, or else each folder's timed points."""
    placemarks = list(_placemarks(ElementTree.parse(path).getroot(), path.stem))
    tracks = [(folder, mark) for folder, mark in placemarks if mark.find(".//{*}Track") is not None]
    named = zip(_track_names(tracks), tracks, strict=True)
    rows = [row for name, (_, mark) in named for row in _track_rows(mark, name)]
    rows = rows or [row for folder, mark in placemarks for row in _point_rows(mark, folder)]
    if not any(row["time"] for row in rows):
        raise NoFixes("The KML file has no track, and no points with a time.")
    frame = pd.DataFrame(rows, dtype="string")
    implied = {"id": "track", "time": "time", "lon": "lon", "lat": "lat"}
    # The points' own data may name the individuals, as the columns of any table may.
    data = frame.drop(columns=[*_row("", "", ""), "placemark"], errors="ignore")
    has_names = any(
        data[n].duplicated().any() for n in columns.recognised(data, columns.INDIVIDUAL)
    )
    if not tracks and len(data.columns) and (has_names or frame["track"].nunique() == 1):
        del implied["id"]
    return RawTable(frame, implied)


def _track_names(tracks: list[tuple[str, Element]]) -> list[str]:
    """Each placemark's own name. Where those repeat, the names of their folders tell them apart."""
    folders = pd.Series([folder for folder, _ in tracks], dtype=str)
    names = pd.Series([mark.findtext("{*}name") or folder for folder, mark in tracks], dtype=str)
    is_in_several = folders.groupby(names).transform("nunique") > 1
    names = names.mask(is_in_several, folders if names.nunique() == 1 else folders + "/" + names)
    return list(with_repeats_numbered(names))


def _placemarks(container: Element, outer_name: str) -> Iterator[tuple[str, Element]]:
    """Each placemark with the name of its folder. One called "Points" takes its parent's name."""
    name = (container.findtext("{*}name") or "").strip()
    name = outer_name if name.casefold() in ("", "points") else name
    for child in container:
        if child.tag.endswith("Placemark"):
            yield name, child
        elif child.tag.endswith(("Document", "Folder")):
            yield from _placemarks(child, name)


def _track_rows(placemark: Element, name: str) -> Iterator[Row]:
    for number, track in enumerate(placemark.iterfind(".//{*}Track")):
        times, places = track.findall("{*}when"), track.findall("{*}coord")
        if len(times) != len(places):
            raise ValueError(f"{name!r} has {len(times)} times, but {len(places)} positions.")
        for time, place in zip(times, places, strict=True):
            yield _row(name, time.text, place.text) | {columns.RECORDING: str(number)}


def _point_rows(placemark: Element, folder: str) -> Iterator[Row]:
    for place in placemark.iterfind(".//{*}Point/{*}coordinates"):
        # A time deeper down, in a LookAt or a Camera, is the viewer's and not the point's.
        time = placemark.findtext("{*}TimeStamp/{*}when") or placemark.findtext(
            "{*}TimeSpan/{*}begin"
        )
        own = _row(folder, time, place.text) | {"placemark": placemark.findtext("{*}name")}
        yield own | {name: value for name, value in _extended_data(placemark) if name not in own}


def _extended_data(placemark: Element) -> Iterator[tuple[str, str | None]]:
    for field in placemark.iterfind("{*}ExtendedData//*[@name]"):
        yield field.attrib["name"], (field.findtext("{*}value") or field.text or "").strip() or None


def _row(name: str, time: str | None, place: str | None) -> Row:
    lon, lat, altitude, *_ = [*(place or "").replace(",", " ").split(), None, None, None]
    return {"track": name, "time": time, "lon": lon, "lat": lat, "altitude": altitude}
