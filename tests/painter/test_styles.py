import re
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from artjudge.imaging.support.errors import UsageError
from artjudge.painter.export.plan_file import plan_json, read_plan
from artjudge.painter.media import DEFAULT_STYLES
from artjudge.painter.planning import Painter
from artjudge.painter.settings import Settings
from artjudge.painter.strokes.plan import LAYER, TOOL, WIDTH, Tool
from artjudge.painter.styles.schema import MASKS, Section
from artjudge.painter.styles.style_file import read_style, style_toml


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "style.toml").write_text(text, encoding)
        return tmp_path / "style.toml"

    return save


@pytest.mark.parametrize(("medium", "style"), DEFAULT_STYLES.items())
def test_a_printed_style_reads_back_as_it_was(saved, medium, style):
    path = saved(style_toml(medium, style).replace("\n", "\r\n"), "utf-8-sig")
    assert read_style(path, None, DEFAULT_STYLES) == (medium, style)


def test_a_file_changes_only_the_keys_that_it_gives(saved):
    path = saved("strokes = 90\n[tone]\nlift = { skin = 3 }\n[passes.wash]\nwidth = [5, 9]")
    default = DEFAULT_STYLES["ink"]
    assert read_style(path, "ink", DEFAULT_STYLES)[1] == replace(
        default,
        strokes=90,
        tone=replace(default.tone, lift={"skin": 3}),
        passes=default.passes | {"wash": replace(default.passes["wash"], width=(5, 9))},
    )


def test_passes_can_be_turned_off_and_added_and_may_name_any_mask(saved, plan_of, cat):
    off = "".join(f"[passes.{name}]\nshare = 0\n" for name in DEFAULT_STYLES["ink"].passes)
    every_mask = ", ".join(f"{name} = 0.5" for name in MASKS)
    dabs = 'kind = "brush"\nlayer = 7\nshare = 1\ntool = "glaze"\nwidth = [8, 8]\naspect = [1, 2]'
    text = f'medium = "ink"\nstrokes = 40\n{off}[passes.dabs]\n{dabs}\nblend = {{ {every_mask} }}'
    plan = plan_of(cat, style=saved(text), strokes=None)
    assert plan.medium == "ink"
    assert plan.strokes[:, [WIDTH, LAYER, TOOL]].tolist() == [[8, 7, Tool.GLAZE]] * 40


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stroks = 5", "Did you mean 'strokes'"),
        ("[tones]\nlift = 1", "Did you mean 'tone'"),
        ("[tone]\nsaturaton = 1", r"\[tone\].*Did you mean 'saturation'"),
        ("[passes.planes]\nwidht = [1, 2]", r"\[passes.planes\].*Did you mean 'width'"),
        ("[passes.plains]\nshare = 0", "no pass 'plains'.*planes"),
        ('[passes.new]\nkind = "line"\nlayer = 1\nshare = 1', "lines: Field required"),
        ("[passes.planes]\nblend = { skn = 1 }", "unknown mask 'skn'"),
        ("[passes.planes]\nblend = { skin = 2 }", "blend must be from 0 to 1, not 2"),
        ("[passes.planes]\nwidth = [9, 3]", "least value first"),
        ("[passes.planes]\nshare = nan", "share"),
        ('[passes.planes]\nshare = "3"', "share: Input should be a valid number"),
        ('[passes.planes]\ntool = "sponge"', "tool: Input should be 'brush'"),
        ("strokes = 0", "strokes must be from 1"),
        ("strokes = 2.5", "whole number"),
        ("tone = 3", "must be a table"),
        ("format = 2", "Upgrade"),
        ('medium = "ink"', "a style for ink, and --medium is oil"),
        ("[tone", "line 1|end of document"),
    ],
)
def test_a_faulty_style_is_named_with_its_cause(saved, text, message):
    with pytest.raises(UsageError, match=f"{re.escape('style.toml')}.*({message})"):
        Painter(Settings(medium="oil", style=saved(text)))


def at_its_limits(section, rng):
    """The same section with a third of its numbers at one end of their range."""
    changes = {}
    for key in fields(section):
        value, within = getattr(section, key.name), key.metadata.get("within")
        if isinstance(value, Section):
            changes[key.name] = at_its_limits(value, rng)
        elif key.name == "passes":
            changes[key.name] = {name: at_its_limits(old, rng) for name, old in value.items()}
        elif within and key.name not in ("strokes", "colours") and rng.random() < 1 / 3:
            end = within[rng.integers(2)]
            changes[key.name] = (end,) * len(value) if isinstance(value, tuple) else end
    return replace(section, **changes)


@settings(max_examples=6)
@given(medium=st.sampled_from(list(DEFAULT_STYLES)), seed=st.integers(0, 1000))
def test_any_style_within_the_ranges_gives_a_plan_that_can_be_saved(
    portrait, tmp_path_factory, medium, seed
):
    painter = Painter(Settings(medium=medium, strokes=120))
    painter.style = replace(at_its_limits(painter.style, np.random.default_rng(seed)), strokes=120)
    path = tmp_path_factory.mktemp("plan") / "plan.json"
    path.write_text(plan_json(painter.plan(portrait)))
    assert len(read_plan(path).strokes) <= 120


@pytest.mark.parametrize("medium", DEFAULT_STYLES)
def test_a_printed_style_paints_what_the_default_paints(saved, plan_of, disc, medium):
    path = saved(style_toml(medium, DEFAULT_STYLES[medium]))
    default, printed = (plan_of(disc[0], medium=medium, style=style) for style in (None, path))
    assert np.array_equal(default.strokes, printed.strokes)
