"""No byte that a terminal sends ends the app, stalls its keys or paints what nobody typed."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._xterm_parser import XTermParser

from delvewright.ui.terminal.input import InputParser
from tests import samples
from tests.screens import APP, Terminal, position_of

NOISE = {
    "latin-1": b"\xe9",
    "no character": b"\xff\xfe\xc0\x80\xed\xa0\x80",
    "half a character": b"\xe2\x82",
    "X10 mouse": b"\x1b[MC\x8a(",
    "X10 mouse that looks like UTF-8": b"\x1b[MC\xc3\xa9",
    "X10 mouse past its last column": b"\x1b[MC\x00(",
    "urxvt mouse": b"\x1b[67;106;8M",
    "mouse off the screen": b"\x1b[<35;-4;99999999999999M",
    "unknown key": b"\x1b[99z",
    "cut-off key": b"\x1b[1;\x1b[O\x1b[I",
    "endless key": b"\x1b[" + b"1;" * 5000 + b"A",
    "key past Unicode": b"\x1b[99999999u\x1b[99999999999999999999u",
    "key that is half a pair": b"\x1b[55296u",
    "key with its kind of event": b"\x1b[97;1:3u",
    "device attributes": b"\x1b[?62;4;22c",
    "colour reply": b"\x1b]11;rgb:0000/0000/0000\x07",
    "version reply": b"\x1bP>|tmux 3.3\x1b\\",
    "size of nothing": b"\x1b[48;0;0;0;0t\x1b[<35;1;1M",
    "huge size": b"\x1b[48;99999;99999;1;1t",
    "end of no paste": b"\x1b[201~",
    "empty paste": b"\x1b[200~\x1b[201~",
}
PIECES = [*NOISE.values(), b"\x1b", b"\x1b[", b"\x1b[M", b"\x1b[<", b"\x1b[200~", b"\x1bO", b"1;"]


def describe(message):
    if isinstance(message, events.MouseEvent):
        return type(message).__name__, message.button, message.x, message.y
    if isinstance(message, events.Paste):
        return "Paste", message.text
    return message.key if isinstance(message, events.Key) else type(message).__name__


def parse(*steps):
    """Feed a parser each step that is bytes. A number is that many seconds of silence."""
    now = 0
    parser = InputParser(lambda: now)
    messages = []
    for step in steps:
        if isinstance(step, bytes):
            messages += parser.feed(step)
        else:
            now += step
            messages += parser.tick()
    return list(map(describe, messages))


def keys_of(*steps):
    return [each for each in parse(*steps) if isinstance(each, str) and not each.startswith("App")]


def test_every_key_that_textual_knows_is_read_as_textual_reads_it():
    for sequence in [*filter(str.isascii, ANSI_SEQUENCES_KEYS), "\x1bx", "\x1b[97;5u", "é龍🐍"]:
        if not sequence.startswith("\x1b\x1b") and "\x1b" not in sequence[1:]:
            theirs = XTermParser()
            expected = list(map(describe, [*theirs.feed(sequence), *theirs.feed("")]))
            assert parse(sequence.encode(), 0.2) == expected, repr(sequence)


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_no_key_and_swallows_none(name):
    noise = NOISE[name]
    assert keys_of(b"a" + noise + b"b") == ["a", "b"]
    assert keys_of(b"a", *(bytes([byte]) for byte in noise), b"b") == ["a", "b"]


@pytest.mark.parametrize(
    "start", [b"\x1b[", b"\x1b[1;", b"\x1bO", b"\x1b[M ", b"\x1b[<0;", b"\x1b]1"]
)
def test_a_sequence_that_never_ends_is_dropped(start):
    assert parse(start, 0.2, b"w") == ["w"]
    assert parse(start + b"\x11") == ["ctrl+q"]


def test_escape_alone_is_a_key():
    assert parse(b"\x1b", 0.2) == ["escape"]
    assert parse(b"\x1b\x1b[A\x1b\x13") == ["escape", "up", "escape", "ctrl+s"]


def test_what_a_slow_link_splits_is_joined():
    assert parse(b"\xc3", 0.5, b"\xa9") == ["é"]
    assert parse(b"\x1b[<0;1", 0.5, b"2;5M") == [("MouseDown", 1, 11, 4)]
    assert parse(b"\x1b[200~a", 0.5, b"\rb", 0.5, b"\x1b[201~") == [("Paste", "a\rb")]


def test_a_paste_that_never_ends_is_ended_by_silence_or_a_command():
    assert parse(b"\x1b[200~ab", 2, b"c") == [("Paste", "ab"), "c"]
    assert parse(b"\x1b[200~ab", 0.2, b"\x13") == [("Paste", "ab"), "ctrl+s"]


def test_a_paste_keeps_its_columns_and_runs_no_command():
    assert parse(b"\x1b[200~x\xe9\x1b[31mx\x11\x1b[201~") == [("Paste", "x\ufffdx\x11")]


@pytest.mark.parametrize(
    "reports",
    [b'\x1b[M"\x8a(\x1b[MB\x8b(\x1b[M#\x8b(', b"\x1b[34;106;8M\x1b[66;107;8M\x1b[35;107;8M"],
)
def test_an_old_terminals_drag_is_a_drag(reports):
    drag = [("MouseDown", 3, 105, 7), ("MouseMove", 3, 106, 7), ("MouseUp", 3, 106, 7)]
    assert parse(reports) == drag


@given(st.lists(st.binary(min_size=1, max_size=8) | st.sampled_from([*PIECES, 0.2]), max_size=30))
def test_after_any_bytes_and_a_pause_a_command_is_read(steps):
    assert parse(*steps, 0.2, b"\x11")[-1] == "ctrl+q"


@pytest.fixture
def nook(write):
    return write("nook.txt", samples.KHARNE)


@pytest.fixture
def terminal(nook):
    with Terminal([*APP, nook], cwd=nook.parent) as terminal:
        terminal.wait_for("Legend")
        yield terminal


def save_and_quit(terminal):
    terminal.press("ctrl+s", "ctrl+q")
    assert terminal.exit_status() == 0
    assert "Traceback" not in terminal.text


def test_noise_paints_nothing_in_the_app(terminal, nook):
    for noise in NOISE.values():
        terminal.send(noise)
    terminal.press("%")
    save_and_quit(terminal)
    assert nook.read_text() == f"%{samples.KHARNE[1:]}"


def test_a_paste_that_is_not_utf8_ends_nothing(terminal, nook):
    terminal.send(b"\x1b[200~x\xe9x\x1b[201~")
    terminal.press("down", "%")
    save_and_quit(terminal)
    assert "%" in nook.read_text("utf-8")


def test_keys_work_after_a_paste_that_never_ends(terminal, nook):
    terminal.press("\x1b[200~%%")
    terminal.wait_for("%%###")
    save_and_quit(terminal)
    assert nook.read_text().startswith("%%###")


def test_an_old_terminals_click_moves_the_cursor(terminal, nook):
    column, row = position_of("+.3,#", terminal.screen.display)
    square = bytes([column + 2 + 33, row + 33])
    terminal.send(b"\x1b[M " + square + b"\x1b[M#" + square)
    terminal.wait_for("2,1  3 monster")
    terminal.press("%")
    save_and_quit(terminal)
    assert nook.read_text() == samples.KHARNE.replace("3", "%")


@pytest.mark.parametrize("seed", [1, 2])
def test_random_bytes_end_nothing(terminal, seed):
    dice = random.Random(seed)
    pieces = [dice.choice([dice.choice(PIECES)[:40], dice.randbytes(4)]) for _ in range(300)]
    terminal.send(b"".join(pieces).replace(b"\x11", b""))  # That one is ctrl+q.
    # Whichever dialogs those have opened, escape closes them and F1 then helps.
    terminal.press("\x1b[201~")
    terminal.wait_for("Close (esc)", repeating=["\x1b[27u"] * 3 + ["\x1bOP"])
    assert terminal.child.isalive()
