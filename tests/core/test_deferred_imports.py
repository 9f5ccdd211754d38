import subprocess
import sys


def test_beautiful_soup_still_selects_though_its_selectors_load_late():
    code = """
import sys, delvewright.core.text
assert "soupsieve" not in sys.modules
import bs4
print(bs4.BeautifulSoup("<p><b>x</b></p>", "html.parser").select_one("p b").text)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "x"
