"""Finding a pinned file in a local folder, or downloading it there."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pooch import Pooch

Folder = str | os.PathLike[str] | None

REGISTRY = Path(__file__).with_name("registry.txt")


class DataUnavailable(OSError):
    """A real data set is not on this computer and can't be downloaded.

    Example:
        >>> try:  # doctest: +SKIP
        ...     geese = ts.datasets.load_geese()
        ... except ts.datasets.DataUnavailable as error:
        ...     print(error)  # It says what to save where, to work offline.
    """


def fetch_files(prefix: str, folder: Folder = None) -> list[Path]:
    """Local paths of the registry's files whose names start with `prefix`, checksums verified.

    They are kept in `folder`, or else in the folder that TRAJSEG_DATA names, or else in the
    user's cache. Only missing files are downloaded, and none if TRAJSEG_OFFLINE is set.
    """
    import pooch

    folder = folder or os.environ.get("TRAJSEG_DATA") or pooch.os_cache("trajseg-widgets")
    store = pooch.create(path=folder, base_url="")
    store.load_registry(REGISTRY)
    return [_fetch(store, name) for name in store.registry if name.startswith(prefix)]


def _fetch(store: "Pooch", name: str) -> Path:
    import pooch

    path, address = store.abspath / name, store.get_url(name)
    if path.exists():
        if pooch.file_hash(str(path)) != store.registry[name]:
            raise DataUnavailable(
                f"{path} is not the published file: its checksum differs. "
                "Move it away to download it again, or open it with read_tracks."
            )
        return path

    advice = f"To work offline, save {address} as {path}."
    if os.environ.get("TRAJSEG_OFFLINE", "") not in ("", "0"):
        raise DataUnavailable(f"{name} is missing, and TRAJSEG_OFFLINE forbids downloads. {advice}")
    try:
        return Path(store.fetch(name))
    except ValueError as error:
        raise DataUnavailable(
            f"The download of {name} was discarded: its checksum differs. {advice}"
        ) from error
    except OSError as error:
        raise DataUnavailable(
            f"{name} can't be downloaded ({type(error).__name__}). Are you offline? {advice}"
        ) from error
