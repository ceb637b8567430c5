"""Status 1 means that a gate failed. Every mishap gives one line and another status."""

import os
import platform
import signal
import subprocess
import sys

import pytest

GATE = """
import sys, artjudge, artjudge.cli.main
def gate(*arguments, **options):
    {}
artjudge.gate = gate
sys.argv[1:] = ["gate", "pictures"]
artjudge.cli.main.main()
"""


def run_gate_that(does, **options):
    command = [sys.executable, "-c", GATE.format(does)]
    return subprocess.run(command, text=True, **{"stderr": subprocess.PIPE} | options)


@pytest.mark.parametrize(
    ("mishap", "status", "words"),
    [
        ("bytearray(2**60)", 3, "out of memory"),
        ("raise RuntimeError('a library\\nfailed')", 3, "RuntimeError: a library failed"),
        ("import no_such_library", 3, "no_such_library"),
        ("sys.exit(1)", 3, "SystemExit"),
        ("sys.exit('a library gave up')", 3, "a library gave up"),
        ("import signal; signal.default_int_handler(2, None)", 130, "Interrupted"),
    ],
)
def test_a_mishap_gives_one_line(mishap, status, words):
    result = run_gate_that(mishap)
    [line] = result.stderr.splitlines()
    assert result.returncode == status
    assert words in line


def test_an_interrupt_that_comes_twice_still_cleans_up():
    does = """import signal
    try: signal.raise_signal(2)
    finally: signal.raise_signal(2); print("cleaned up", file=sys.stderr)"""
    result = run_gate_that(does, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
    assert (result.returncode, result.stderr) == (130, "cleaned up\nInterrupted.\n")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_a_native_library_that_exits_is_no_failed_gate():
    assert run_gate_that("import ctypes; ctypes.CDLL(None).exit(1)").returncode == 3


def test_a_verdict_keeps_its_status_and_the_traceback_can_be_asked_for():
    assert run_gate_that("import typer; raise typer.Exit(1)").returncode == 1
    result = run_gate_that("1 / 0", env=os.environ | {"ARTJUDGE_DEBUG": "1"})
    assert (result.returncode, result.stderr.count("Traceback")) == (3, 1)


@pytest.mark.parametrize("arguments", [["--version"], ["--help"]])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe(cli_path, arguments, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    options = {"stdout": writer, "env": os.environ | {"PYTHONUNBUFFERED": unbuffered}}
    result = subprocess.run([cli_path, *arguments], stderr=subprocess.PIPE, text=True, **options)
    both = subprocess.run([cli_path, *arguments], stderr=writer, **options)
    os.close(writer)
    [line] = result.stderr.splitlines()
    assert "closed" in line
    assert (result.returncode, both.returncode) == (3, 3)


def test_a_loop_of_links(run_cli, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    (tmp_path / "painting.png").touch()
    result = run_cli("gate", tmp_path, "--medium", "oil", "--save", tmp_path / "loop")
    assert result.returncode == 2
    assert "loop of links" in result.stderr


@pytest.mark.parametrize("command", ["score", "gate"])
def test_a_run_is_not_saved_over_another_kind_of_file(run_cli, tmp_path, command):
    (tmp_path / "painting.png").touch()
    (plan := tmp_path / "plan.json").write_text('{"strokes": []}')
    result = run_cli(command, tmp_path, "--medium", "oil", "--save", plan)
    assert (result.returncode, plan.read_text()) == (2, '{"strokes": []}')
    assert "not an earlier run" in result.stderr
