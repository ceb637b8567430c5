"""`artjudge.review`."""

from __future__ import annotations

import sys
import time
import webbrowser
from contextlib import suppress
from dataclasses import InitVar, dataclass
from pathlib import Path
from threading import Thread
from typing import Self, Unpack

from artjudge.eval.judge.loaded import JudgeChoice, RuntimeOptions, load_judge
from artjudge.imaging.inputs import collect, shown
from artjudge.imaging.labels.catalogue import read_catalogue
from artjudge.imaging.labels.label_file import REVIEW_FILE
from artjudge.imaging.labels.reading import is_catalogue
from artjudge.imaging.support.errors import ArtjudgeError, UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs
from artjudge.imaging.support.results import Result, Table
from artjudge.review_page.server import Server, listen
from artjudge.review_page.session import Session


@dataclass(frozen=True)
class Review(Result):
    """A page that is being served. As a context manager, it closes at the end."""

    url: str
    """It holds the token, so whoever has it on this machine can see and label the pictures."""
    folder: str
    labels: str
    server: InitVar[Server]

    def __post_init__(self, server: Server) -> None:
        self._server: Server
        object.__setattr__(self, "_server", server)

    def wait(self) -> None:
        """Serve until Ctrl-C or `close`. Raises if the judge fails before its first verdict."""
        judged = self._server.session.judged
        with self, suppress(KeyboardInterrupt):
            while not self._server.closed:
                if judged.error and not judged.numbers:
                    raise ArtjudgeError(judged.error)
                time.sleep(0.2)

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def tables(self) -> list[Table]:
        return [Table("", ("Page", "Label file"), [(self.url, self.labels)])]


def review(
    folder: PathLike,
    *,
    labels: PathLike | None = None,
    audit: PathLike | None = None,
    port: int = 0,
    browser: bool = True,
    wait: bool = True,
    judge: JudgeChoice = None,
    **runtime: Unpack[RuntimeOptions],
) -> Review:
    """Serve a page, on this machine only, to check and correct a folder's verdicts.

    Args:
        folder: The collection. No picture in it is ever changed.
        labels: The CSV that each decision is saved to at once. By default `review.csv` in `folder`.
        audit: A catalogue, as for `audit`. The page then starts with its doubtful records.
        port: The port on 127.0.0.1. By default, any free one.
        browser: Open the page in the default browser.
        wait: Print the address, and return after Ctrl-C. If false, return at once, and serve
            until the result's `close()` or the end of the program.
        judge: A shipped judge's name, a judge's folder, or a loaded judge.
        **runtime: `backbone_dir`, `device`, `cache` and `ray`, as for `load_judge`.

    Example:
        >>> with artjudge.review("estate/", wait=False) as page:
        ...     input(f"Review at {page.url}, then press Enter")
        >>> result = artjudge.classify("estate/", labels=page.labels)
    """
    if not Path(folder).is_dir():
        raise ArtjudgeError(f"{folder} is no folder. Give the folder that holds the pictures.")
    collection = Path(folder).resolve()
    label_file = Path(labels or collection / REVIEW_FILE).absolute()
    check_outputs({"--labels": label_file}, [audit])
    if label_file.is_file() and is_catalogue(label_file):
        raise UsageError(
            f"{label_file} is a catalogue, and a review would write into it. Give it as --audit. "
            "If it is a list of your own classes, head their column 'label'."
        )
    catalogue = None if audit is None else read_catalogue(Path(audit), collect(collection))
    with listen(port) as listener:
        session = Session(collection, label_file, load_judge(judge, **runtime), catalogue)
        server = Server(session, listener)
    page = Review(server.url, shown(collection), shown(label_file), server)
    if browser:  # in a thread, since a text browser holds on to its caller
        Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
    if wait:
        print(f"Review at {page.url} (Ctrl-C ends it)", file=sys.stderr)
        page.wait()
    return page
