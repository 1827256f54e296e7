"""Real tracks that other people collected, downloaded on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .. import io
from ..trajectory import Trajectory
from .download import Folder, fetch_files


@dataclass(frozen=True)
class Source:
    """A real data set: what it is, whom to cite, how it may be used, and its files' prefix."""

    title: str
    credit: str
    terms: str
    files: str

    def __str__(self) -> str:
        return f"{self.title}\nCredit: {self.credit}\nTerms: {self.terms}"


LAPOINT = "Scott LaPoint; LaPoint et al. 2013, Landscape Ecology, doi:10.1007/s10980-013-9910-0."
EXPLORATORY = (
    "Exploratory use only; ask the owner about any other. From the R package move (GPL-3)."
)
SOURCES = {
    "geese": Source(
        "Two white-fronted geese on migration.",
        "Kölzsch, Kruckenberg, Glazov, Müskens and Wikelski 2016, Movebank Data Repository, "
        "doi:10.5441/001/1.31c2v92f; the paper is doi:10.1111/oik.03121.",
        "This copy states none. The data package is reported to be CC0; check it at the DOI.",
        "animals/geese",
    ),
    "leroy": Source("Leroy, a fisher near Albany.", LAPOINT, EXPLORATORY, "animals/leroy"),
    "ricky": Source("Ricky, a fisher near Albany.", LAPOINT, EXPLORATORY, "animals/ricky"),
    "fishers": Source(
        "Eight fishers near Albany.",
        LAPOINT,
        "CC BY-NC: no commercial use. From the R package move2.",
        "animals/fishers",
    ),
    "caviar": Source(
        "People in the INRIA lobby, in the 28 sequences of PETS 2004.",
        "EC Funded CAVIAR project/IST 2001 37540.",
        "This copy states none. The project's own site is reported to say CC BY-SA.",
        "caviar/",
    ),
    "couriers": Source(
        "805 couriers' tracks of six minutes, with the authors' labels of on foot or driving.",
        "Eftelioglu, Wolff, Nimmagadda, Kumar and Roy Chowdhury 2022, Deep Classification of "
        "Frequently-Changing Activities from GPS Trajectories, IWCTS.",
        "CC BY 4.0.",
        "labelled/goal_trajectories",
    ),
}


def read_source(name: str, folder: Folder) -> tuple[Mapping[str, Trajectory], str]:
    """A data set's tracks, and a note of its credit, its terms and any rows set aside."""
    source = SOURCES[name]
    tracks = io.read_tracks(fetch_files(source.files, folder))
    note = f"{source}\n{tracks.report.describe()}" if tracks.report.set_aside else str(source)
    if name != "caviar":
        return tracks, note
    # The sequences are known by their files' names without the "gt" of ground truth.
    renamed = (replace(track, name=track.name.replace("gt", "")) for track in tracks.values())
    return {track.name: track for track in renamed}, note


def _load(name: str, folder: Folder, quiet: bool) -> Mapping[str, Trajectory]:
    tracks, note = read_source(name, folder)
    if not quiet:
        print(note)
    return tracks


def load_geese(folder: Folder = None, *, quiet: bool = False) -> Mapping[str, Trajectory]:
    """Geese 3079 and 3089 (848 fixes), with the study's `migration.stage` on each fix.

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectories by name. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> geese = ts.datasets.load_geese()  # doctest: +SKIP
    """
    return _load("geese", folder, quiet)


def load_leroy(folder: Folder = None, *, quiet: bool = False) -> Trajectory:
    """The fisher Leroy: 919 fixes, a quarter of an hour apart when the tag saw the sky.

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectory. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> leroy = ts.datasets.load_leroy()  # doctest: +SKIP
    """
    (track,) = _load("leroy", folder, quiet).values()
    return track


def load_ricky(folder: Folder = None, *, quiet: bool = False) -> Trajectory:
    """The fisher Ricky: 8,958 fixes, two minutes apart when he moved.

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectory. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> ricky = ts.datasets.load_ricky()  # doctest: +SKIP
    """
    (track,) = _load("ricky", folder, quiet).values()
    return track


def load_fishers(folder: Folder = None, *, quiet: bool = False) -> Mapping[str, Trajectory]:
    """All eight fishers of the study that Leroy and Ricky belong to.

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectories by name. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> fishers = ts.datasets.load_fishers()  # doctest: +SKIP
    """
    return _load("fishers", folder, quiet)


def load_caviar(folder: Folder = None, *, quiet: bool = False) -> Mapping[str, Trajectory]:
    """Everyone in the CAVIAR lobby, in pixels and frames, named by file and number: "wk1/0".

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectories by name. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> caviar = ts.datasets.load_caviar()  # doctest: +SKIP
    """
    return _load("caviar", folder, quiet)


def load_couriers(folder: Folder = None, *, quiet: bool = False) -> Mapping[str, Trajectory]:
    """805 couriers in metres, a fix about every 5 s, with `groundtruth` "OnFoot" or "Driving".

    Args:
        folder: Where the files are kept, or are to be downloaded to. By default, the folder that
            TRAJSEG_DATA names, or else the user's cache.
        quiet: Whether to leave out the printed credit and terms. Off by default.

    Returns:
        The trajectories by name. If a file can't be had, `DataUnavailable` is raised.

    Example:
        >>> couriers = ts.datasets.load_couriers()  # doctest: +SKIP
    """
    return _load("couriers", folder, quiet)
