"""An output folder: whose it is, which run it holds, and which of its files are gpunet's."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gpunet.errors import BackendError, InputError
from gpunet.store.atomic import atomic_file

FORMAT_VERSION = 1
STORE = "gpunet-store"
_ALWAYS_WRITTEN = ("run.json", "report.html", "nodes.csv")


def read_manifest(path: Path) -> dict[str, Any] | None:
    """None where the folder holds no run."""
    file = path / STORE / "manifest.json"
    if not file.is_file():
        return None
    damaged = InputError(f"{file} is damaged. Use another output folder, or delete this one.")
    try:
        manifest = json.loads(file.read_bytes())
        version = int(manifest["format"])
    except (ValueError, KeyError, TypeError) as error:
        raise damaged from error
    if version > FORMAT_VERSION:
        raise InputError(f"{path} is in format {version}, from a newer gpunet. Upgrade gpunet to open it.")
    if not isinstance(manifest.get("identity"), dict) or not isinstance(manifest.get("files"), list):
        raise damaged
    return manifest


def data_folder(path: Path) -> Path:
    return path / STORE / "data"


def stored_seed(path: str | os.PathLike[str], overwrite: bool) -> int | None:
    """The seed of the run in this folder, if a new one could go on from it."""
    path = Path(path).expanduser()
    manifest = read_manifest(path)
    return None if manifest is None or (overwrite and manifest["files"]) else manifest["identity"].get("seed")


class Folder:
    def __init__(self, path: Path, identity: dict[str, Any], files: list[str]) -> None:
        self.path = path
        self.data = data_folder(path)
        self._identity = identity
        self._files = files

    def publish(self, write: Callable[[Path], None]) -> None:
        """Have `write` fill an empty folder, and then move its files here in place of the earlier ones."""
        staging = self.path / STORE / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            write(staging)
            names = sorted(path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file())
            _refuse_foreign(self.path, names, self._files)
            outdated = [name for name in self._files if name not in names]
            self._record(names + outdated)
            for name in names:
                (self.path / name).parent.mkdir(exist_ok=True)
                (staging / name).replace(self.path / name)
            self._remove(outdated)
            self._record(names)
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _start_afresh(self) -> None:
        if self.data.exists():
            shutil.rmtree(self.data)
        self._remove(self._files)
        self._record([])

    def _record(self, files: list[str]) -> None:
        self._files = files
        with atomic_file(self.path / STORE / "manifest.json") as file:
            manifest = {"format": FORMAT_VERSION, "identity": self._identity, "files": files}
            file.write(json.dumps(manifest, indent=1).encode())

    def _remove(self, names: list[str]) -> None:
        for file in (self.path / name for name in names):
            if file.parent.resolve().is_relative_to(self.path.resolve()):  # The list may have been edited.
                file.unlink(missing_ok=True)


@contextmanager
def claim_folder(path: str | os.PathLike[str], identity: dict[str, Any], overwrite: bool) -> Iterator[Folder]:
    """Hold a folder for the run that has this identity: all that decides its stored resamples."""
    path = Path(path).expanduser()
    if any(place.exists() and not place.is_dir() for place in (path, *path.parents)):
        raise InputError(f"{path} cannot be the output folder, as a file has that name. Choose another.")
    identity = json.loads(json.dumps(identity))
    try:
        if not (path / STORE).is_dir():
            _refuse_foreign(path, _ALWAYS_WRITTEN, [])
        (path / STORE).mkdir(parents=True, exist_ok=True)
        # The system lifts the lock when its process ends, so a killed run leaves none behind.
        with FileLock(path / STORE / "lock", blocking=False):
            manifest = read_manifest(path)
            folder = Folder(path, identity, manifest["files"] if manifest else [])
            # A stopped run that was started with overwrite goes on, when the same command is given again.
            if manifest is None or (overwrite and (manifest["files"] or manifest["identity"] != identity)):
                folder._start_afresh()
            else:
                _require_same(path, manifest["identity"], identity)
            yield folder
    except Timeout as error:
        raise InputError(f"Another run is using {path}. Wait for it, or choose another output folder.") from error
    except (ConnectionError, TimeoutError):
        raise
    except OSError as error:
        raise BackendError(
            f"Cannot write to {path} ({error.strerror or error}). What was finished is kept: mend that, and run "
            "the same command again."
        ) from error


def _require_same(path: Path, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    lost = [extra for extra in stored.get("extras", ()) if extra not in wanted.get("extras", ())]
    differences = [
        "other data" if name == "fingerprint" else f"{name} {stored.get(name)!r}, not {wanted.get(name)!r}"
        for name in wanted | stored
        if stored.get(name) != wanted.get(name) and name != "extras"
    ]
    if differences := differences + [f"{extra}, which this one would drop" for extra in lost]:
        raise InputError(
            f"{path} holds a run with {'; '.join(differences[:3])}. Choose another output folder, or replace "
            "that run with overwrite (--overwrite)."
        )


def _refuse_foreign(path: Path, names: Any, own: list[str]) -> None:
    for name in names:
        if name not in own and os.path.lexists(path / name):
            raise InputError(
                f"{path / name} is in the way, and gpunet did not write it. Move it, or choose another folder."
            )
