"""Two house rules: Crawl maps have names in lower case, and no stairs lie next to lava."""

import delvewright as dw


@dw.register_rule("capital-name", "error", checks="text", dialects=["crawl"])
def capital_name(check):
    name = check.vault.name
    if name != name.lower():
        line = check.vault.text[0].rstrip()
        repair = {0: line.removesuffix(name) + name.lower()}
        check.report(0, line.rindex(name), f"{name} has capitals; use lower case", repair=repair)


@dw.register_rule("hot-stairs", "warning", checks="map")
def hot_stairs(rolls):
    stairs = rolls.made_of("stairs up", "stairs down")
    near_lava = rolls.beside(rolls.made_of("lava"), diagonals=True)
    rolls.report(stairs & near_lava, "stairs next to lava", "leave a square between them")
