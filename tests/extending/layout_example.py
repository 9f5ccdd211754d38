"""A layout of round burrows in solid rock."""

import math

import delvewright as dw


def lay_out(site: dw.Site) -> list[dw.RoomPlan]:
    site.draw(["#" * site.width] * site.height)
    site.end_step("The floor is filled with rock")
    centres = []
    rooms = []
    for number in range(site.constants.burrowTries):
        dice = site.dice("burrow", number)
        centre = (dice.between(5, site.width - 6), dice.between(5, site.height - 6))
        if any(math.dist(centre, other) < 11 for other in centres):
            continue
        radius = dice.between(2, 4) + 0.5
        squares = [at for at in site.bounds.squares() if math.dist(at, centre) < radius]
        for square in squares:
            site.put(square, ".")
        site.end_step("A burrow is dug")
        centres.append(centre)
        rooms.append(dw.RoomPlan(squares, kind="burrow"))
    return rooms


dw.register_layout("burrows", lay_out)
dw.register_constants(
    dw.Stage.WALLS,
    "burrows",
    dw.Constant("burrowTries", 20, 1, 200, "tries", "How many places are tried for a burrow."),
)
