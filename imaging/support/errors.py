"""The errors that a user can cure. Each message names the cause and the cure."""

import logging
import warnings
from dataclasses import dataclass


class ArtjudgeError(Exception):
    """The job could not be done: no pictures, missing weights, a damaged file. Exit status 3."""


class UsageError(ArtjudgeError, ValueError):
    """An argument is wrong. Exit status 2."""


class UnreadablePictureError(ArtjudgeError):
    """One picture cannot be decoded. The message is the reason; the other pictures go on."""


class NotOneScanError(UnreadablePictureError):
    """A PDF is sound, and is not one scanned page. In a folder it is skipped, and not an error."""


@dataclass(frozen=True)
class Unreadable:
    """A picture that could not be judged or painted, as a result lists it."""

    path: str
    reason: str


def silence_decoders() -> None:
    """They warn of metadata that is not used, or of damage that is reported anyway."""
    warnings.filterwarnings("ignore", module=r"PIL\.")
    logging.getLogger("tifffile").disabled = True
