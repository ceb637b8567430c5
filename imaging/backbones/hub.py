"""Download a backbone's files from the Hugging Face hub, or say truly why that failed."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from artjudge.imaging.support.errors import ArtjudgeError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EACCES, errno.EROFS, errno.ENOTDIR)
_NOT_FOUND = 404


class OnHub(Protocol):
    """Where on the hub a backbone's weights lie."""

    @property
    def name(self) -> str: ...
    @property
    def repository(self) -> str: ...
    @property
    def commit(self) -> str: ...
    @property
    def file(self) -> str: ...


def in_hub_cache(source: OnHub, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache  # slow to import

    found = try_to_load_from_cache(source.repository, file, revision=source.commit)
    return Path(found) if isinstance(found, str) else None


def download(source: OnHub, files: Sequence[str]) -> Path:
    """The first of `files` that is on this machine, or else the first that the hub has."""
    from huggingface_hub import hf_hub_download

    for file in files:
        if path := in_hub_cache(source, file):
            return path
    try:
        return Path(hf_hub_download(source.repository, files[0], revision=source.commit))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        if files[1:] and _status(error) == _NOT_FOUND:
            return download(source, files[1:])
        raise ArtjudgeError(
            f"The backbone {source.name} is not on this machine, and {_failure(source, error)}"
        ) from error


def by_hand(source: OnHub) -> str:
    """How to get the weights without the hub's client."""
    return (
        f"Download https://huggingface.co/{source.repository}/resolve/{source.commit}/"
        f"{source.file}, save it as DIR/{source.name}.safetensors, and pass --backbone-dir DIR "
        "(or set ARTJUDGE_BACKBONE_DIR)."
    )


def _failure(source: OnHub, error: BaseException) -> str:
    """The cause and its cure."""
    from huggingface_hub import constants

    folder = constants.HF_HUB_CACHE
    # By their words, since the hub's Xet downloader passes on the system's errors as text.
    said = " ".join(map(str, _causes(error)))
    for code in (*_NO_ROOM, *_NO_ACCESS):
        if os.strerror(code) in said and code in _NO_ROOM:
            return (
                f"there is no room for it in {folder} ({os.strerror(code)}). Free some space, or "
                "set HF_HOME to a folder on another disk."
            )
        if os.strerror(code) in said:
            return (
                f"{folder} cannot be written to ({os.strerror(code)}). Set HF_HOME to a folder "
                "of your own."
            )
    if constants.HF_HUB_OFFLINE:
        cause = "HF_HUB_OFFLINE forbids the download. Unset it."
    elif (status := _status(error)) is None:
        last = [*_causes(error)][-1]
        cause = f"the hub could not be reached ({str(last)[:200]}). Check the connection."
    elif status >= 500 or status == 429:
        cause = f"the hub is failing or busy (HTTP {status}). Run again later."
    else:
        cause = f"the hub refused it (HTTP {status}). Check HF_TOKEN and HF_ENDPOINT."
    return f"{cause} Or fetch it yourself: {by_hand(source)}"


def _status(error: BaseException) -> int | None:
    responses = (getattr(cause, "response", None) for cause in _causes(error))
    return next((answer.status_code for answer in responses if answer is not None), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
