"""A style as a TOML file. A file may hold only the keys that differ from a medium's default."""

from __future__ import annotations

import json
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, Field, asdict, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.names import choose
from artjudge.painter.styles.schema import (
    MASKS,
    BrushPass,
    HatchPass,
    LinePass,
    Pass,
    ScribblePass,
    Section,
    Style,
    WashPass,
)

FORMAT_VERSION = 1
MAX_PASSES = 48

_MAX_BYTES = 1_000_000
_PASS_KINDS: dict[str, type[BrushPass | LinePass]] = {
    "brush": BrushPass,
    "line": LinePass,
    "hatch": HatchPass,
    "scribble": ScribblePass,
    "wash": WashPass,
}
_LINE_WIDTH = 100
_Section = TypeVar("_Section", bound=Section)


def read_style(path: Path, medium: str | None, defaults: Mapping[str, Style]) -> tuple[str, Style]:
    """The medium, and its default style with the file's changes.

    Args:
        path: The TOML file.
        medium: The medium that the user asked for, if any. The file's own must agree with it.
        defaults: Each medium's style. The first is used where no medium is named.
    """
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is over {_MAX_BYTES:,} bytes long")
        document = tomllib.loads(path.read_text("utf-8-sig"))
        if document.pop("format", FORMAT_VERSION) != FORMAT_VERSION:
            raise ValueError(f"its format is not {FORMAT_VERSION}. Upgrade artjudge")
        own = choose(
            str(document.pop("medium", medium or next(iter(defaults)))), defaults, "medium"
        )
        if medium not in (None, own):
            raise ValueError(f"it is a style for {own}, and --medium is {medium}")
        return own, _style(defaults[own], document)
    except (OSError, ValueError, UsageError) as error:
        raise UsageError(
            f"Cannot use the style {path}: {str(error).rstrip('.')}. "
            "`artjudge paint --print-style MEDIUM` prints one to start from."
        ) from error


def style_toml(medium: str, style: Style) -> str:
    """The whole style, with each key's meaning and range. Read back, it gives the same style."""
    lines = [
        f"# The style of {medium}, for `artjudge paint --style FILE`. Keep only what you change.",
        "# Lengths are in points: every canvas has the area of a square of 448 points.",
        "#",
        "# A key marked * may vary over the picture, as in `blend = { base = 0.2, skin = 0.8 }`.",
        "# It starts at `base`, and each mask in turn sets the value where it applies. The masks:",
        *(f"#   {name:<10} {meaning}" for name, meaning in MASKS.items()),
        "",
        f"format = {FORMAT_VERSION}",
        f"medium = {json.dumps(medium)}",
        *_assignments(style),
    ]
    for key in fields(style):
        if is_dataclass(section := getattr(style, key.name)):
            lines += ["", f"# {section.__doc__}", f"[{key.name}]", *_assignments(section)]
    lines += ["", "# A pass lists only the keys that differ from these defaults."]
    shared = {key.name for key in fields(Pass)} - {"role"}
    lines += _legend("Any pass", BrushPass, shared)
    for name, kind in _PASS_KINDS.items():
        own = {key.name for key in fields(kind)} - shared - {"kind"}
        title = f'With kind = "{name}"'
        if kind is WashPass:
            title += ", the keys of a brush, and"
            own -= {key.name for key in fields(BrushPass)}
        lines += _legend(title, kind, own)
    for name, settings in style.passes.items():
        lines += ["", f"[passes.{name}]", f'kind = "{settings.kind}"']
        lines += [
            f"{key.name} = {_value(value)}"
            for key in fields(settings)
            if (value := getattr(settings, key.name)) != key.default
        ]
    return "\n".join(lines) + "\n"


def _style(default: Style, document: dict[str, Any]) -> Style:
    _check_keys(Style, document, "the file")
    passes = dict(default.passes)
    for name, changes in _table(document.pop("passes", {}), "passes").items():
        changes, where = _table(changes, f"passes.{name}"), f"[passes.{name}]"
        if name not in passes and "kind" not in changes:
            raise ValueError(
                f"there is no pass {name!r}. Choose from: {', '.join(default.passes)}; "
                "or give a new pass its `kind`"
            )
        kind = changes["kind"] if "kind" in changes else passes[name].kind
        design = _PASS_KINDS[choose(str(kind), _PASS_KINDS, f"kind in {where}")]
        start = asdict(passes[name]) if type(passes.get(name)) is design else {}
        passes[name] = _validated(design, start | changes, where)
    if len(passes) > MAX_PASSES:
        raise ValueError(f"it has over {MAX_PASSES} passes")
    if not any(settings.share for settings in passes.values()):
        raise ValueError("every pass has a share of 0")
    strokes = document.pop("strokes", default.strokes)
    if type(strokes) is not int:
        raise ValueError("strokes must be a whole number")
    sections = {
        name: _validated(
            type(old := getattr(default, name)), asdict(old) | _table(changes, name), f"[{name}]"
        )
        for name, changes in document.items()
    }
    return replace(default, strokes=strokes, passes=passes, **sections)


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table, headed [{name}]")
    return value


def _check_keys(design: type[Section], values: Mapping[str, Any], where: str) -> None:
    known = [key.name for key in fields(design)]
    for name in values:
        if name not in known:
            meant = choose(name, known, f"key in {where}:")
            raise ValueError(f"write {name!r} in {where} as {meant!r}")


def _validated(design: type[_Section], values: dict[str, Any], where: str) -> _Section:
    from pydantic import TypeAdapter, ValidationError  # a default painting does without

    _check_keys(design, values, where)
    try:
        # Through JSON, where strict checking takes a list for a tuple but no text for a number.
        return TypeAdapter(design).validate_json(json.dumps(values, default=str), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{fault['loc'][0]}: {fault['msg']}" if fault["loc"] else fault["ctx"]["error"]
        raise ValueError(f"in {where}, {cause}") from error


def _assignments(section: Any) -> Iterator[str]:
    for key in fields(section):
        if key.metadata:
            yield from _comment(key, "# ", "# ")
            yield f"{key.name} = {_value(getattr(section, key.name))}"


def _legend(title: str, design: type[Section], names: set[str]) -> Iterator[str]:
    yield f"#\n# {title}:"
    for key in fields(design):
        if key.name in names:
            default = "(required)" if key.default is MISSING else f"= {_value(key.default)}"
            yield from _comment(key, f"#   {key.name} {default}: ", "#       ")


def _comment(key: Field[Any], first: str, later: str) -> list[str]:
    text, within = key.metadata["help"], key.metadata["within"]
    text += f" ({within[0]:g} to {within[1]:g})" if within else ""
    text += " *" if key.type == "Amount" else ""
    return textwrap.wrap(text, _LINE_WIDTH, initial_indent=first, subsequent_indent=later)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {number}" for name, number in value.items()) + " }"
    return json.dumps(value)
