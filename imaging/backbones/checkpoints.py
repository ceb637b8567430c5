"""Which weights a backbone has, and where they are: in a folder that the user gives, or the hub."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from artjudge.imaging.backbones.hub import by_hand, download, in_hub_cache
from artjudge.imaging.support.cache import BYTES, FeatureCache, get_or_compute
from artjudge.imaging.support.errors import ArtjudgeError, UsageError

SIGLIP = "siglip-base-patch16-224"
SIGLIP2 = "siglip2-base-patch16-224"
DINOV2_BASE = "vit_base_patch14_dinov2.lvd142m"
DINOV2_SMALL = "vit_small_patch14_dinov2.lvd142m"
DENSENET_121 = "densenet121.ra_in1k"

_HUB_FILE = "model.safetensors"
_OPEN_CLIP_FILE = "open_clip_model.safetensors"
_HUB_FOLDER_SETTINGS = ("HF_HOME", "HF_HUB_CACHE")
_VERIFIED: set[str] = set()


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
    path = download(source, [_HUB_FILE, _OPEN_CLIP_FILE])
    return replace(source, commit=path.parent.name, file=path.name, revision=file_revision(path))


def find_checkpoint(
    source: Pretrained, folder: Path | None = None, cache: FeatureCache | None = None
) -> Path:
    """The file of exactly these weights.

    `folder` (by default `ARTJUDGE_BACKBONE_DIR`) holds `NAME.safetensors` or
    `NAME/model.safetensors`, or is the weights file itself. Without one, the weights come from the
    hub's cache, or else from the hub.
    """
    path = _on_this_machine(source, folder, cache) or download(source, [source.file])
    return verified(path, source, cache)


def is_ready(source: Pretrained, folder: Path | None, cache: FeatureCache | None) -> bool:
    """Whether `find_checkpoint` has nothing to download and nothing to verify."""
    try:
        path = _on_this_machine(source, folder, cache)
    except ArtjudgeError:
        return False
    key = _verified_key(path, source) if path else ""
    return key in _VERIFIED or bool(cache and key in cache)


def _on_this_machine(
    source: Pretrained, folder: Path | None, cache: FeatureCache | None
) -> Path | None:
    if given := given_folder(folder):
        return _in_folder(source, given)
    # The hub's client takes a fifth of a cold start to import, so its answer is remembered.
    key = f"path {source} {[os.environ.get(name) for name in _HUB_FOLDER_SETTINGS]}"
    if (known := cache and cache.get_bytes(key)) and Path(os.fsdecode(known)).is_file():
        return Path(os.fsdecode(known))
    path = in_hub_cache(source, source.file)
    if path and cache:
        cache.put_bytes(key, bytes(path))
    return path


def verified(path: Path, source: Pretrained, cache: FeatureCache | None) -> Path:
    """Hashing takes up to a second, so a file that has not been touched since is remembered."""

    def verify() -> bytes:
        if key in _VERIFIED or (revision := file_revision(path)) == source.revision:
            return b"verified"
        if path.parent.name == source.commit and path.parent.parent.name == "snapshots":
            # Were only the link deleted, the hub's client would link to the same file again.
            raise ArtjudgeError(
                f"The download of the backbone {source.name} is damaged. Delete {path.resolve()} "
                "and run again, which downloads it anew."
            )
        raise ArtjudgeError(
            f"{path} is revision {revision} of {source.name}, but this model was fitted on "
            f"revision {source.revision}. Point --backbone-dir at that one, download the file "
            "again if it is damaged, or fit a new judge with `artjudge train`."
        )

    key = _verified_key(path, source)
    get_or_compute(cache, key, verify, BYTES)
    _VERIFIED.add(key)
    return path


def _verified_key(path: Path, source: Pretrained) -> str:
    status = path.stat()
    return f"verified {source} {path.resolve()} {status.st_size} {status.st_ctime_ns}"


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
    inside = [f"{source.name}.safetensors", f"{source.name}/{source.file}", source.file]
    for path in (folder, *(folder / name for name in inside)):
        if path.is_file():
            return path
    raise ArtjudgeError(
        f"{folder} has no weights for the backbone {source.name}. " + by_hand(source)
    )
