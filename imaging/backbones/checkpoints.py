"""Which weights a backbone has, and where they are: in a folder that the user gives, or the hub."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.imaging.support.cache import FeatureCache
from artjudge.imaging.support.errors import ArtjudgeError, UsageError

SIGLIP = "siglip-base-patch16-224"
SIGLIP2 = "siglip2-base-patch16-224"
DINOV2_BASE = "vit_base_patch14_dinov2.lvd142m"
DINOV2_SMALL = "vit_small_patch14_dinov2.lvd142m"
DENSENET_121 = "densenet121.ra_in1k"

_HUB_FILE = "model.safetensors"
_OPEN_CLIP_FILE = "open_clip_model.safetensors"


@dataclass(frozen=True)
class Pretrained:
    """A backbone's weights, exactly. Models store this record beside what they fitted on them."""

    name: str
    """A timm name, `SIGLIP` or `SIGLIP2`."""
    repository: str
    commit: str
    revision: str
    """Start of the file's SHA-256: the same wherever the file came from."""
    file: str = _HUB_FILE
    transformers: tuple[str, ...] = ("vision_transformer", "deit", "eva", "beit")
    """timm's modules whose models are read block by block. Any other is read by feature maps."""

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


PINNED = {
    name: Pretrained(name, f"{owner}/{name}", commit, revision)
    for owner, name, commit, revision in (
        ("google", SIGLIP, "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", "2c63cb7d1f2e95ba"),
        ("google", SIGLIP2, "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2", "612923381c76ec5a"),
        ("timm", DINOV2_BASE, "4685c99dabffe5affac90bd99dbffd25801ae58d", "55cbb5d887b336d4"),
        ("timm", DINOV2_SMALL, "4610ca143709d58a633b6397a74412c2c3842454", "04d27f3400d059fc"),
        ("timm", DENSENET_121, "92007b6200e0b4a4fe68cb4e3947022a928aaaae", "eae900d8ae5b3716"),
    )
}


def pretrained(name: str, folder: Path | None = None) -> Pretrained:
    """The weights to fit a new model on: those in `folder`, else the pinned, else the hub's."""
    given = given_folder(folder)
    source = PINNED.get(name) or _as_timm_lists(name)
    if given:
        return replace(source, revision=file_revision(_in_folder(source, given)))
    if source.revision:
        return source
    path = _from_hub(source, [_HUB_FILE, _OPEN_CLIP_FILE])
    return replace(source, commit=path.parent.name, file=path.name, revision=file_revision(path))


def find_checkpoint(
    source: Pretrained, folder: Path | None = None, cache: FeatureCache | None = None
) -> Path:
    """The file of exactly these weights.

    `folder` (by default `ARTJUDGE_BACKBONE_DIR`) holds `NAME.safetensors` or
    `NAME/model.safetensors`, or is the weights file itself. Without one, the weights come from the
    hub's cache, or else from the hub.
    """
    if given := given_folder(folder):
        return verified(_in_folder(source, given), source, cache)
    path = _downloaded(source, cache) or _from_hub(source, [source.file])
    return verified(path, source, cache)


def needs_download(source: Pretrained, folder: Path | None, cache: FeatureCache | None) -> bool:
    return not (given_folder(folder) or _downloaded(source, cache))


def _downloaded(source: Pretrained, cache: FeatureCache | None) -> Path | None:
    """The hub's client takes a fifth of a cold start to import, so its answer is remembered."""
    key = f"path {source}"
    if (known := cache and cache.get_bytes(key)) and Path(os.fsdecode(known)).is_file():
        return Path(os.fsdecode(known))
    path = _in_hub_cache(source, source.file)
    if path and cache:
        cache.put_bytes(key, bytes(path))
    return path


def _in_hub_cache(source: Pretrained, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(source.repository, file, revision=source.commit)
    return Path(found) if isinstance(found, str) else None


def verified(path: Path, source: Pretrained, cache: FeatureCache | None) -> Path:
    """Hashing takes up to a second, so `cache` remembers a file that has not been touched since."""
    status = path.stat()
    key = f"verified {source} {path.resolve()} {status.st_size} {status.st_ctime_ns}"
    if cache and cache.get_bytes(key):
        return path
    if (revision := file_revision(path)) != source.revision:
        raise ArtjudgeError(
            f"{path} is revision {revision} of {source.name}, but this model was fitted on "
            f"revision {source.revision}. Point --backbone-dir at that one, download the file "
            "again if it is damaged, or fit a new judge with `artjudge train`."
        )
    if cache:
        cache.put_bytes(key, b"verified")
    return path


def file_revision(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def wrong_weights(path: Path, name: str, cause: Exception) -> ArtjudgeError:
    return ArtjudgeError(
        f"{path} does not load as the backbone {name} ({str(cause)[:200]}). "
        "Name the model that it holds with --backbone, or download it again."
    )


def given_folder(folder: Path | None) -> Path | None:
    given = folder or os.environ.get("ARTJUDGE_BACKBONE_DIR")
    return Path(given) if given else None


def _as_timm_lists(name: str) -> Pretrained:
    """With timm's default tag, as the hub has it: `densenet161` is `densenet161.tv_in1k`."""
    import timm  # imports torch

    try:
        config = timm.models.get_pretrained_cfg(name) if timm.is_model(name) else None
    except RuntimeError:  # an unknown tag
        config = None
    if config is None:
        raise UsageError(f"timm has no model named {name!r}. See `timm.list_pretrained()`.")
    name = f"{name}.{config.tag}" if config.tag and "." not in name else name
    source = Pretrained(name, config.hf_hub_id or f"timm/{name}", "main", "")
    return PINNED.get(name, source)


def _in_folder(source: Pretrained, folder: Path) -> Path:
    name = source.name
    inside = [f"{name}.safetensors", f"{name}/{source.file}", source.file]
    for path in (folder, *(folder / each for each in inside)):
        if path.is_file():
            return path
    raise ArtjudgeError(f"{folder} has no weights for the backbone {name}. {_cure(source)}")


def _from_hub(source: Pretrained, files: Sequence[str]) -> Path:
    """The first of `files` that is on this machine, or else the first that the hub serves."""
    from huggingface_hub import hf_hub_download

    for file in files:
        if path := _in_hub_cache(source, file):
            return path
    for file in files:
        try:
            return Path(hf_hub_download(source.repository, file, revision=source.commit))
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            cause = error
    raise ArtjudgeError(
        f"The backbone {source.name} is not on this machine, and the hub did not serve it "
        f"({type(cause).__name__}). {_cure(source)}"
    ) from cause


def _cure(source: Pretrained) -> str:
    return (
        f"Download https://huggingface.co/{source.repository}/resolve/{source.commit}/"
        f"{source.file}, save it as DIR/{source.name}.safetensors, and pass --backbone-dir DIR "
        "(or set ARTJUDGE_BACKBONE_DIR)."
    )
