from collections import Counter

from delvewright.core.dice import Dice


def test_the_stream_is_splitmix64():
    dice = Dice()
    assert [dice.bits() for _ in range(3)] == [
        0xE220A8397B1DCDAF,
        0x6E789E6AA1B965F4,
        0x06C45D188009454F,
    ]


def test_every_part_of_a_key_changes_the_stream():
    keys = [(1, "walls"), (2, "walls"), (1, "packs"), ("walls", 1), (-1, "walls"), (1, "walls", 0)]
    assert len({Dice(*parts).bits() for parts in keys}) == len(keys)


def test_a_range_includes_both_ends_evenly():
    dice = Dice(5)
    counts = Counter(dice.between(3, 6) for _ in range(4000))
    assert sorted(counts) == [3, 4, 5, 6]
    assert all(900 < count < 1100 for count in counts.values())
