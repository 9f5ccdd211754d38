import pytest

from delvewright import InputError
from delvewright.core.toml.editor import TomlEditor
from delvewright.core.toml.reader import parse_toml

PACKS = ("floor", 0, "pack")
WITH_HEADERS = """\
[[floor]]
about = '''
[[floor.pack]]
'''

# About the first.
[[floor.pack]]
at = [1, 1]  # Here.
# Inside it.
role = "lair"

[["floor" . 'pack']]
at = [
  2, 2,
]
[floor.legend."#"]
terrain = "wall"

# About the next floor.
[[floor]]
"""
IN_BRACES = """\
[[floor]]
pack = [
  { at = [1, 1], role = "lair" },  # About the first.
  { at = [2, 2] },
]
"""


def values_of(editor):
    return parse_toml(str(editor), None).values


@pytest.mark.parametrize("text", [WITH_HEADERS, IN_BRACES])
def test_each_edit_does_the_same_however_the_tables_are_written(text):
    editor = TomlEditor(text)
    editor.update((*PACKS, 0), {"role": None, "facing": 90})
    editor.append(PACKS, {"at": (3, 3)})
    editor.remove(PACKS, 1)
    expected = parse_toml(text, None).values
    expected["floor"][0]["pack"] = [{"at": [1, 1], "facing": 90}, {"at": [3, 3]}]
    assert values_of(editor) == expected
    assert "# About the first." in str(editor)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_new_value_changes_nothing_else(ending):
    text = WITH_HEADERS.rstrip().replace("\n", ending)
    editor = TomlEditor(text)
    editor.update((*PACKS, 0), {"at": (5, 1)})
    assert str(editor) == text.replace("[1, 1]", "[5, 1]")


def test_mixed_line_endings_stay_as_they_are():
    editor = TomlEditor("one = 1\r\ntwo = 2\n")
    editor.update((), {"three": 3})
    assert str(editor) == "one = 1\r\ntwo = 2\nthree = 3\r\n"


def test_a_new_table_goes_above_the_comment_on_the_next():
    editor = TomlEditor(WITH_HEADERS)
    editor.append(PACKS, {"at": (3, 3)})
    assert '"wall"\n\n[[floor.pack]]\nat = [3, 3]\n\n# About the next floor.' in str(editor)
    editor.remove(PACKS, 2)
    assert str(editor) == WITH_HEADERS


def test_a_removed_table_leaves_its_lines_of_comment():
    editor = TomlEditor(WITH_HEADERS)
    editor.remove(PACKS, 0)
    assert "# About the first.\n# Inside it.\n\n[[" in str(editor)


@pytest.mark.parametrize("text", ["", "party.xp = 1\n", "party = { xp = 1 }\n", "[party]\nxp = 1"])
def test_a_table_is_found_in_any_form_or_else_added(text):
    editor = TomlEditor(text)
    editor.update(("party",), {"xp": 2, "at": (1, 1)})
    assert values_of(editor) == {"party": {"xp": 2, "at": [1, 1]}}


def test_a_missing_item_of_an_array_is_not_made_up():
    with pytest.raises(InputError, match="cannot be edited"):
        TomlEditor(WITH_HEADERS).update((*PACKS, 2), {"at": (1, 1)})


def test_a_written_assignment_replaces_all_the_lines_of_the_old_one():
    editor = TomlEditor(WITH_HEADERS)
    editor.put_assignment(("floor", 0), "about = 'Short.'")
    assert str(editor) == WITH_HEADERS.replace("'''\n[[floor.pack]]\n'''", "'Short.'")


def test_a_key_is_located_under_a_header_with_odd_characters():
    legend = parse_toml(WITH_HEADERS, None).tables("floor")[0].table("legend")
    assert legend.table("#").value_error("terrain", "nice").problems[0].line == 17
