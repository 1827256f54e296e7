"""Recognising columns by name, whatever their case and punctuation."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from ..trajectory.unit_names import UNIT_SYMBOLS
from .questions import ReaderQuestion


def _keys(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# Each list is in order of preference.
LONGITUDE = _keys(
    "locationlong longitude lon long lng decimallongitude gpslongitude gpslon londd longdd"
    " longitudedd longitudedeg londeg"
)
LATITUDE = _keys(
    "locationlat latitude lat decimallatitude gpslatitude gpslat latdd latitudedd"
    " latitudedeg latdeg"
)
EASTING = _keys("easting utmeasting utmx utme")
NORTHING = _keys("northing utmnorthing utmy utmn")
X = (*_keys("x xcoord xcoordinate coordx coordsx1 posx xpos positionx xcenter"), *EASTING)
Y = (*_keys("y ycoord ycoordinate coordy coordsx2 posy ypos positiony ycenter"), *NORTHING)
POSITION = (*LONGITUDE, *LATITUDE, *X, *Y)
GEOMETRY = ("geometry_x", "geometry_y")  # Where a loader puts the coordinates of points.
RECORDING = "track_seg_id"  # GDAL's name for the number of a GPX trkseg.

FRAME = _keys("frame frameid framenumber frameno frameindex")
MOMENT = _keys("timestamp datetime dateandtime acquisitiontime fixtime gpstime")
DATE = _keys("date eventdate fixdate gpsdate acquisitiondate")
CLOCK = _keys("time fixtime gpstime acquisitiontime timeofday hour")
PLAIN_TIME = _keys("time t positiont")
TIME = (*MOMENT, *PLAIN_TIME, *DATE, *FRAME)
DATE_PARTS = (("year",), ("month",), ("day",))
CLOCK_PARTS = (
    _keys("hour hh hhmm hhmmss"),
    _keys("minute minutes min mins mm"),
    _keys("second seconds sec secs ss"),
)

MOVEBANK_INDIVIDUAL = _keys("individuallocalidentifier localidentifier indident")
INDIVIDUAL = (
    *MOVEBANK_INDIVIDUAL,
    *_keys(
        "individual individualname individualid animal animalname animalid"
        " organismid organismname deployid"
        " bird birdid name trackid trajectoryid trajid id objectid personid pedestrianid"
        " vehicleid vesselid mmsi userid user subject subjectid band ring ringid devicename"
        " deviceid collar collarid idcollar taglocalidentifier tagident tagid tag ptt"
    ),
)
SENSOR = _keys("sensortype sensortypeid")
MOVEBANK_LABELS = (*SENSOR, *_keys("studyname individualtaxoncanonicalname"))
VISIBLE = _keys("visible")
MARKED_OUTLIER = _keys(
    "manuallymarkedoutlier algorithmmarkedoutlier importmarkedoutlier outliermarked"
)
MARKED_VALID = _keys("manuallymarkedvalid")

KNOWN = frozenset((*POSITION, *TIME, *INDIVIDUAL, *SENSOR, *VISIBLE))
YES = _keys("true t yes 1 wahr vrai verdadero")
NO = _keys("false f no 0 falsch faux falso")
SHAPEFILE_NAME_LENGTH = 10

# Words in another script than the Latin one could mean anything. A lone Δ or µ is a symbol.
UNREAD_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]{2}")
_ZONE = re.compile(r"\b(utm ?)?(zon[ae]|fuseau|[fh]uso)\b")
# What the name of a time may say and leave no doubt of its meaning: which time, and its format.
_TIME_WORDS = re.compile(
    r"(time|date|stamp|day|year|month|hour|min(ute)?|sec(ond)?|clock|moment|when|dt|ts|at|of|and"
    r"|gps|gnss|ais|argos|fix|pos(ition)?|loc(ation)?|obs(erved|ervation)?|acq(uisition)?|event"
    r"|record(ed)?|sample|start|base|iso|unnamed|datum|zeit|uhr|tijd|heure|fecha|hora|data|ora"
    r"|utc|gmt|yy|mm|dd|hh|ss|jj|aa|tt|ff|ymd|dmy|mdy|hms|[ap]m)+s?|[a-z]|\d+h?"
)
_BRACKETED = re.compile(r"\(.*?\)|\[.*?\]")
_UTC_MARK = re.compile(r"(?:utc|gmt)(?: ?([-+−–]) ?(\d\d?(?:\.\d+)?)(?::?(\d\d))?(?: ?h\b)?)?")


def _folded(name: object) -> str:
    return unicodedata.normalize("NFKC", str(name).replace("º", "°")).casefold()


@lru_cache(maxsize=4096)
def key(name: object) -> str:
    """Reduce a name to what identifies it: "Date & Time [GMT]" gives "datetime"."""
    bare = _BRACKETED.sub("", _folded(name))
    letters = re.sub(r"[\W_]", "", _UTC_MARK.sub("", bare))
    if len(str(name)) == SHAPEFILE_NAME_LENGTH and len(letters) > SHAPEFILE_NAME_LENGTH - 3:
        return _uncut(letters)
    return letters or ("timestamp" if _UTC_MARK.search(bare) else "")


def _uncut(letters: str) -> str:
    """The known name that a shapefile would cut to these letters, as it does to "sensor_typ"."""
    known = (*KNOWN, *MARKED_OUTLIER, *MARKED_VALID)
    whole = sorted((name for name in known if name.startswith(letters)), key=len)
    return whole[0] if whole and all(name.startswith(whole[0]) for name in whole) else letters


def words(name: object) -> list[str]:
    """The words of a name, brackets included: "Longitude (°W)" and "LongitudeW" have two."""
    return re.findall(r"[^\W_]+", _folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", str(name))))


def remarks(name: object) -> list[str]:
    """What stands in each of a name's brackets, less any offset from UTC."""
    return [found[1:-1].strip() for found in _BRACKETED.findall(_UTC_MARK.sub("", _folded(name)))]


def unknown_time_words(name: object) -> list[str]:
    """The words in the name of a time that aren't understood, and so may change its meaning."""
    return [word for word in words(name) if not _TIME_WORDS.fullmatch(word)]


def says_id(name: object) -> bool:
    """Whether a name ends in ID, as "cougar_id", "wolfID" and "AID" do."""
    return words(name)[-1:] == ["id"] or str(name).endswith("ID")


def may_be_zone(name: object) -> bool:
    """Whether a column's name says "zone", be it of time or of UTM, or can't be read."""
    return bool(_ZONE.search(" ".join(words(name))) or UNREAD_SCRIPT.search(str(name)))


def utc_offset(name: object) -> float | None:
    """The hours ahead of UTC that a column's name states, as "gmt" and "Time (UTC+2)" do."""
    found = _UTC_MARK.search(_folded(name))
    # R turns both UTC+2 and UTC-2 into UTC.2.
    if found is None or re.search(r"(utc|gmt)[._ ]*(plus|minus|\d\d?(?!\d))", _folded(name)):
        return None
    sign, hours, minutes = found.groups("0")
    return (float(hours) + int(minutes) / 60) * (1 if sign == "+" else -1)


def unit_in(name: object, known: Container[str] = ()) -> str | None:
    """The unit that a name gives in brackets, as "x (px)" does, or a `known` one at its end."""
    found = remarks(name)
    word = found[0] if found else "".join(words(name)[1:][-1:])
    unit = UNIT_SYMBOLS.get(word, word)
    return unit if unit and (found or unit in known) else None


def are_ours(names: Sequence[str]) -> bool:
    """Whether these are the columns of a table of fixes that this package made."""
    return {"time", "step_length", "step_duration", "speed", "turning_angle"} <= set(names)


def start_with_our_names(names: Sequence[str]) -> bool:
    """Whether the first column has the individuals' names just as this package wrote them."""
    return are_ours(names) and names[0] == "individual"


def recognised(columns: Iterable[str], keys: Sequence[str]) -> list[str]:
    """The columns that go by one of `keys`, the preferred first."""
    matches = [column for column in columns if key(column) in keys]
    return sorted(matches, key=lambda column: keys.index(key(column)))


def named(columns: Sequence[str], name: object, argument: str) -> str:
    """The column that the user means by `argument=name`."""
    if str(name) in columns:
        return str(name)
    if str(name).isdecimal() and int(str(name)) < len(columns):
        return columns[int(str(name))]
    alike = [column for column in columns if key(column) == key(name) != ""]
    if len(alike) != 1:
        raise ReaderQuestion(f"There is no column {name!r}.", argument, alike or columns)
    return alike[0]
