from itertools import product

from delvewright.core.constants import file as constants_file
from delvewright.core.text import bare_lines, chomp, split_lines


def test_each_kind_of_line_end_ends_a_line_and_a_form_feed_does_not():
    assert split_lines("a\r\nb\rc\f\nd\r\r\ne") == ["a\r\n", "b\r", "c\f\n", "d\r\r\n", "e"]
    assert split_lines("a\r\rb\r") == ["a\r", "\r", "b\r"]
    assert split_lines("") == []


def test_an_old_mac_file_that_another_editor_ended_keeps_its_settings(write):
    path = write("mine.constants", b"# mine\rjoinDist = 5\rminCorrWidth = 4\r\n")
    assert constants_file.load(path).values == {"joinDist": 5, "minCorrWidth": 4}


def test_bare_lines_are_the_same_lines_chomped_for_any_mix_of_endings():
    for length in range(7):
        for text in map("".join, product("a\r\n", repeat=length)):
            lines = split_lines(text)
            assert "".join(lines) == text
            assert bare_lines(text) == [chomp(line) for line in lines]
