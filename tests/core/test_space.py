from hypothesis import given, settings
from hypothesis import strategies as st

from delvewright.core.grid import Mask
from delvewright.core.space import fits, is_clear

ROOM = Mask(["......", "..#...", "......", "....#.", "......"], ".")
points = st.tuples(st.floats(1, 17), st.floats(1, 14))


@settings(max_examples=300)
@given(points, points, st.sampled_from([0.1, 0.75]))
def test_a_line_is_clear_just_when_the_body_fits_all_along_it(start, end, radius):
    def fits_all_along(radius):
        shares = (n / 500 for n in range(501))
        along = ([a + (b - a) * share for a, b in zip(start, end, strict=True)] for share in shares)
        return all(fits(ROOM, x, y, radius) for x, y in along)

    if is_clear(ROOM, start, end, radius):
        assert fits_all_along(radius - 0.001)
    else:
        assert not fits_all_along(radius + 0.05)
