"""Converts books for the tests, and checks the round trip through the common format."""

import json
import tomllib
from pathlib import Path

from jsonschema import Draft202012Validator

from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.library import read_book

SCHEMA = json.loads((Path(__file__).parents[1] / "docs/vault.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)


def converted(book, to):
    """Return the new book, and the losses' messages."""
    book = read_book(book.encode()) if isinstance(book, str) else book
    target = target_for(book, to)
    result = convert_book(book, book.vaults, target)
    ((_, data),) = result.files
    return read_book(data, None, target.full_name), [loss.message for loss in result.losses]


def tiles_of(vault, book, seed=5):
    return [tile._replace(glyph=None) for _, tile in vault.roll(seed, book).squares()]


def assert_survives_common(book):
    common, lost_there = converted(book, "common")
    back, lost_back = converted(common, book.source.dialect.full_name)
    assert common.problems == ()
    assert lost_there == []
    assert lost_back == []
    assert not book.vaults or VALIDATOR.is_valid(tomllib.loads(common.to_bytes().decode()))
    for own, between, again in zip(book.vaults, common.vaults, back.vaults, strict=True):
        assert tiles_of(own, book) == tiles_of(between, common)
        assert own.name == between.name
        assert own.facts == between.facts
        assert own.script.skipped == between.script.skipped
        assert own.text == again.text or own.source.dialect.trims_rows
        assert own.rows == again.rows
        assert own.script == again.script
        assert own.facts == again.facts
