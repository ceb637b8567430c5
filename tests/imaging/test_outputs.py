import os

import pytest

from artjudge.imaging.support.errors import UsageError
from artjudge.imaging.support.outputs import (
    UNFINISHED,
    check_outputs,
    check_training_folder,
    write_text,
)


def test_an_objection_keeps_a_file_and_no_consent_replaces_an_input(tmp_path):
    old, new, alias = tmp_path / "old.png", tmp_path / "new.png", tmp_path / "alias.png"
    old.touch()
    os.link(old, alias)
    check_outputs({"-o": [new, tmp_path / ("long" * 99)]}, [old], lambda path: "is the user's")
    check_outputs({"-o": [new, old]}, [], lambda path: None)
    with pytest.raises(UsageError, match=r"-o .*old\.png is the user's\.$"):
        check_outputs({"-o": [new, old]}, [], lambda path: "is the user's")
    with pytest.raises(UsageError, match="also an input"):
        check_outputs({"-o": [old]}, [None, tmp_path / "gone.png", alias], lambda path: None)


@pytest.mark.parametrize("below", ["", "run.json"])
def test_a_loop_of_links_is_refused(tmp_path, below):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(UsageError, match="loop of links"):
        check_outputs({"--save": tmp_path / "loop" / below})


def test_a_training_folder_is_new_unfinished_or_given_up(tmp_path):
    model = tmp_path / "model.safetensors"
    check_training_folder(tmp_path / "new" / model.name, "a judge", False)
    (tmp_path / "references").mkdir()
    with pytest.raises(UsageError, match="other files"):
        check_training_folder(model, "a judge", True)
    (tmp_path / UNFINISHED).mkdir()
    check_training_folder(model, "a judge", False)
    (tmp_path / UNFINISHED).rmdir()
    model.touch()
    with pytest.raises(UsageError, match="holds a judge"):
        check_training_folder(model, "a judge", False)
    check_training_folder(model, "a judge", True)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "shared.csv").touch()
    path.chmod(0o664)
    write_text(path, "new")
    assert path.stat().st_mode & 0o777 == 0o664
