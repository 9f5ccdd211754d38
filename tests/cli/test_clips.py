"""A stretch of play is written as an asciicast or a GIF."""

import json

import pyte
import pytest
from PIL import Image

from delvewright.core import shipped
from delvewright.ui.clips import files

FEUD = shipped.DUNGEONS / "feud.toml"


def screens_of(path):
    """Play an asciicast in a terminal, and return the screen after each frame."""
    header, *frames = map(json.loads, path.read_text("utf-8").splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    stream = pyte.Stream(screen)
    screens = []
    for _, _, output in frames:
        stream.feed(output)
        screens.append("\n".join(screen.display))
    return screens


def test_an_asciicast_plays_the_stretch_with_its_roster_and_outcome(cli, tmp_path):
    clip = tmp_path / "a.cast"
    status, log, _ = cli("simulate", shipped.TOUR, "--from", 8, "--seconds", 16, "--record", clip)
    screens = screens_of(clip)
    assert status == 0
    assert log == cli("simulate", shipped.TOUR, "--seconds", 16)[1]
    assert len(screens) == 81
    assert "0:08.0" in screens[0]
    assert "fights" in screens[0]
    assert "Victory for" not in screens[0]
    assert "Victory for" in screens[-1]


def test_a_gif_lasts_as_long_as_the_play_and_then_holds(cli, tmp_path):
    cli("simulate", FEUD, "--from", 15, "--seconds", 16, "--record", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        milliseconds = 0
        for frame in range(gif.n_frames):
            gif.seek(frame)
            milliseconds += gif.info["duration"]
        assert gif.n_frames > 5
    assert milliseconds == 3000


def test_a_missing_library_is_named_with_how_to_install_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "find_spec", lambda _: None)
    status, _, error = cli("simulate", FEUD, "--record", tmp_path / "a.gif")
    assert status == 2
    assert "pip install pillow" in error
    assert not (tmp_path / "a.gif").exists()


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("a.mp4", [], "must be .gif or .cast"),
        ("a.cast", ["--seconds", 400], "up to 300 game seconds"),
        ("a.cast", ["--from", 70], "--from"),
        ("a.cast", ["--floor", 2], "--floor"),
    ],
)
def test_a_clip_that_cannot_be_made_is_refused(cli, tmp_path, name, flags, cause):
    status, _, error = cli("simulate", FEUD, "--record", tmp_path / name, *flags)
    assert status == 2
    assert cause in error
