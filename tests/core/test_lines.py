from itertools import product

from delvewright.core.text import bare_lines, chomp, split_lines


def test_only_a_line_feed_ends_a_line_unless_the_text_has_none():
    assert split_lines("a\r\nb\rc\f\n\udc80") == ["a\r\n", "b\rc\f\n", "\udc80"]
    assert split_lines("a\r\rb\r") == ["a\r", "\r", "b\r"]
    assert split_lines("") == []


def test_bare_lines_are_the_same_lines_chomped_for_any_mix_of_endings():
    for length in range(7):
        for text in map("".join, product("a\r\n", repeat=length)):
            lines = split_lines(text)
            assert "".join(lines) == text
            assert bare_lines(text) == [chomp(line) for line in lines]
