"""A gate's outcome in the forms that CI systems show: JUnit XML and Markdown.

These files and the report say "incomplete" until the gate has judged.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from xml.etree import ElementTree

from artjudge.eval.gate.checks import Check
from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import PathLike, check_outputs, write_text
from artjudge.imaging.support.own_files import stamp
from artjudge.imaging.support.results import Table

_TITLE = "Gate: incomplete"
_INCOMPLETE_PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="{stamp("report")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_TITLE} · artjudge</title>
<body style="font-family: system-ui, sans-serif; margin: 2rem">
<h1>{_TITLE}</h1>
<p>{{why}}</p>
"""
_ELEMENTS = {"fail": "failure", "inconclusive": "failure", "incomplete": "error"}
# Markup, and what GitHub turns into links, mentions, emoji or formulas.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~#@$!]|:(?=\S)|(?<=www)\.")


@dataclass(frozen=True)
class CiFiles:
    junit: PathLike | None
    markdown: PathLike | None
    report: PathLike | None = None

    def write(self, checks: Sequence[Check], tables: Sequence[Table], notes: Sequence[str]) -> None:
        if self.junit is not None:
            write_text(self.junit, junit_xml(checks, notes))
        if self.markdown is not None:
            write_text(self.markdown, markdown_summary(tables, notes))

    @contextmanager
    def until_judged(self) -> Iterator[None]:
        """The files say "incomplete" from the start, so that not even a kill leaves an old pass."""
        self.mark_incomplete()
        try:
            yield
        except BaseException as error:
            self.mark_incomplete(str(error) or type(error).__name__)
            raise

    def mark_incomplete(self, why: str = "The gate stopped before it had judged.") -> None:
        """Files that may not be replaced are left alone: the check of outputs names them later."""
        check, table = Check("finished", "incomplete", why), Table(_TITLE, ("Why",), [(why,)])
        for option, path, text in (
            ("--junit", self.junit, junit_xml([check], [])),
            ("--markdown", self.markdown, markdown_summary([table], [])),
            ("--report", self.report, _INCOMPLETE_PAGE.format(why=html.escape(why))),
        ):
            if path is not None:
                with suppress(OSError, UsageError):
                    check_outputs({option: path})
                    write_text(path, text)


def junit_xml(checks: Sequence[Check], notes: Sequence[str]) -> str:
    """One test case for each check. An inconclusive one is a failure, as in the exit status."""
    kinds = [_ELEMENTS.get(check.outcome) for check in checks]
    counts = {
        "tests": str(len(checks)),
        "failures": str(kinds.count("failure")),
        "errors": str(kinds.count("error")),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="artjudge gate")
    for check, kind in zip(checks, kinds, strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname="artjudge.gate", name=check.name)
        detail = visible(check.detail)
        if kind:
            ElementTree.SubElement(case, kind, type=check.outcome, message=detail).text = detail
        else:
            ElementTree.SubElement(case, "system-out").text = detail
    ElementTree.SubElement(suite, "system-err").text = "\n".join(map(visible, notes))
    ElementTree.indent(root)
    body = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {stamp("summary")} -->\n{body}\n'


def markdown_summary(tables: Sequence[Table], notes: Sequence[str]) -> str:
    blocks = []
    for table in tables:
        if table.title:
            blocks.append(f"### {markdown_text(table.title)}")
        rows = [table.headers, ["---"] * len(table.headers), *table.rows]
        blocks.append("\n".join(f"| {' | '.join(map(markdown_text, row))} |" for row in rows))
    if notes:
        blocks.append("\n".join(f"- {markdown_text(note)}" for note in notes))
    return "\n\n".join([*blocks, f"<!-- {stamp('summary')} -->\n"])


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", visible(text))


def visible(text: str) -> str:
    """A file name may hold characters that XML forbids, or that end a table's row."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
