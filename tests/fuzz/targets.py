"""Feeds a fuzzer's bytes to each reader, which may raise nothing but InputError.

Nothing here needs atheris, so the tests can replay what it found.
"""

from tests.fuzz import app_state, dungeon_files, game_files, typed_text, vault_files

TARGETS = {
    **vault_files.TARGETS,
    **game_files.TARGETS,
    **dungeon_files.TARGETS,
    **typed_text.TARGETS,
    **app_state.TARGETS,
}
