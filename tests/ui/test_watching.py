"""What the screen says when other programs change the files."""

import shutil

from tests import samples
from tests.screens import shown, until


async def test_a_deleted_file_is_marked_and_a_save_writes_it_back(opened, write):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (app, pilot):
        path.unlink()
        await until(pilot, "nook.txt was deleted")
        assert "*nook" in shown(app)
        await pilot.press("ctrl+s")
        assert "*nook" not in shown(app)
        assert "Not on disk" not in shown(app)
    assert path.read_text() == samples.KHARNE


async def test_a_save_does_not_wait_for_the_deletion_to_be_noticed(opened, write):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (_, pilot):
        path.unlink()
        await pilot.press("ctrl+s")
    assert path.read_text() == samples.KHARNE


async def test_a_save_offers_to_make_a_folder_that_is_gone(opened, write):
    async with opened(path := write("gone/nook.txt", samples.KHARNE)) as (_, pilot):
        shutil.rmtree(path.parent)
        await pilot.press("ctrl+s", "m")
    assert path.read_text() == samples.KHARNE


async def test_a_failed_build_stays_on_screen_until_one_works(opened, write):
    good = "format = 1\n[[floor]]\nmap = '#...#'\n"
    async with opened(path := write("a.toml", good)) as (app, pilot):
        path.write_text(f"{good}[[floor.pack]]\nmembers = ['Serpent']\nat = [0, 0]\n")
        await until(pilot, "floor is an earlier one")
        app.clear_notifications()
        await pilot.press("f2")
        assert "not open floor" in " ".join(shown(app).split())
        path.write_text(f"name = 'Mended'\n{good}")
        await pilot.press("f4")
        await until(pilot, "Mended")
        assert "✗" not in shown(app)


async def test_a_notice_keeps_its_last_word_whatever_its_length(opened, write):
    async with opened(write("cell.txt", samples.KHARNE), size=(120, 36)) as (app, pilot):
        for length in range(50, 56):  # Around the length that just fills a line.
            app.clear_notifications()
            app.notify(f"{'x' * length} end{length}")
            await until(pilot, f"end{length}")


async def test_a_save_of_another_file_writes_a_deleted_one_back_too(opened, write):
    constants = write("own.constants", "joinDist = 4\n")
    async with opened(write("nook.txt", samples.KHARNE), constants) as (_, pilot):
        constants.unlink()
        await pilot.press("f2", ".", "ctrl+s")
    assert constants.read_text() == "joinDist = 4\n"
