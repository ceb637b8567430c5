"""Find a backbone's pretrained weights: in a folder that the user gives, or on the hub."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from artjudge.imaging.support.errors import ArtjudgeError, UsageError

_HUB_FILE = "model.safetensors"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    revision: str
    """Start of the file's SHA-256: the same wherever the file came from."""


def find_checkpoint(name: str, folder: Path | None = None) -> Checkpoint:
    """The weights of the timm model `name`, such as `densenet121.ra_in1k`.

    `folder` (by default `ARTJUDGE_BACKBONE_DIR`) holds `NAME.safetensors` or
    `NAME/model.safetensors`, or is the weights file itself. Without one, the weights come from the
    hub's cache, or else from the hub.
    """
    given = folder or os.environ.get("ARTJUDGE_BACKBONE_DIR")
    return checkpoint_at(_in_folder(name, Path(given)) if given else _from_hub(name))


def checkpoint_at(path: Path) -> Checkpoint:
    with path.open("rb") as file:
        return Checkpoint(path, hashlib.file_digest(file, "sha256").hexdigest()[:16])


def wrong_weights(path: Path, name: str, cause: Exception | str) -> ArtjudgeError:
    return ArtjudgeError(
        f"{path} does not load as the backbone {name} ({str(cause)[:200]}). "
        "Name the model that it holds with --backbone, or download it again."
    )


def _in_folder(name: str, folder: Path) -> Path:
    places = (folder, folder / f"{name}.safetensors", folder / name / _HUB_FILE, folder / _HUB_FILE)
    for path in places:
        if path.is_file():
            return path
    raise ArtjudgeError(f"{folder} has no weights for the backbone {name}. {_cure(name)}")


def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    repository = f"timm/{name}"
    try:
        cached = try_to_load_from_cache(repository, _HUB_FILE)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, _HUB_FILE))
    except HFValidationError as error:
        raise UsageError(f"{name!r} is not the name of a timm model.") from error
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise ArtjudgeError(
            f"The backbone {name} is not on this machine, and the hub did not serve it "
            f"({type(error).__name__}). {_cure(name)}"
        ) from error


def _cure(name: str) -> str:
    return (
        f"Download https://huggingface.co/timm/{name}/resolve/main/{_HUB_FILE}, save it as "
        f"DIR/{name}.safetensors, and pass --backbone-dir DIR (or set ARTJUDGE_BACKBONE_DIR)."
    )
