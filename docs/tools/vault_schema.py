"""Prints docs/vault.schema.json, which takes just what the common format's reader takes."""

import json
import re

from delvewright.core import limits
from delvewright.core.geometry import COMPASS
from delvewright.dungeon.floor import GUARD, LAIR, PATROL
from delvewright.dungeon.keys import MOST_MEMBERS
from delvewright.vault.dialects.common.dialect import FORMAT
from delvewright.vault.dialects.common.reader import MIRRORS, MOST
from delvewright.vault.floor_glyphs import FLOOR_GLYPHS
from delvewright.vault.tiles import Terrain

TEXT = {"type": "string"}
FLAG = {"type": "boolean"}
FILLED = {"type": "string", "pattern": r"\S"}
STEPS = ("replace", "deal", "shuffle", "subvault")


def ref(name, description=None):
    return {"$ref": f"#/$defs/{name}"} | ({"description": description} if description else {})


def whole(least, most=MOST):
    return {"type": "integer", "minimum": least, "maximum": most}


def array(items, **bounds):
    return {"type": "array", "items": items, **bounds}


def either(*schemas):
    return {"anyOf": list(schemas)}


def having(key):
    return {"type": "object", "required": [key]}


def in_any_case(words):
    """JSON Schema's patterns have no flag for letter case."""
    return "|".join(
        re.sub("[a-z]", lambda letter: f"[{letter[0].upper()}{letter[0]}]", word.lower())
        for word in words
    )


def choice(words):
    """The enum is what an editor offers, and the pattern all that is taken."""
    return either({"enum": list(words)}, TEXT | {"pattern": rf"^\s*({in_any_case(words)})\s*$"})


def table(properties, *required):
    """An unknown key is allowed, but not a known one in another letter case."""
    known_in_any_case = {"pattern": f"^({in_any_case(properties)})$"}
    keys = either({"enum": list(properties)}, {"not": known_in_any_case})
    schema = {"type": "object", "properties": properties, "propertyNames": keys}
    return schema | ({"required": list(required)} if required else {})


def weights(**checks):
    return {"type": "object", "minProperties": 1, "additionalProperties": whole(1), **checks}


def vault():
    rows = TEXT | {"maxLength": limits.VAULT_SIDE.most}
    properties = {
        "name": TEXT,
        "map": either(TEXT, array(rows, maxItems=limits.VAULT_SIDE.most)),
        "author": TEXT,
        "tags": ref("texts"),
        "minDepth": whole(0),
        "maxDepth": whole(0),
        "weight": whole(0),
        "rotate": FLAG,
        "mirror": choice(MIRRORS),
        "legend": {
            "type": "object",
            "propertyNames": ref("glyph"),
            "additionalProperties": ref("legendEntry"),
        },
        "step": array(ref("step")),
        "pack": array(ref("pack")),
        "skipped": ref("texts", "What its game does and this format cannot"),
        "source": {"description": "The game's own lines, which convert writes and reads"},
    }
    drawn = either(FILLED, {"type": "array", "contains": TEXT | {"minLength": 1}})
    is_not_blank = {"properties": {"name": FILLED, "map": drawn}}
    return table(properties, "name", "map") | either(having("source"), is_not_blank)


def legend_entry():
    layered = table({"layers": array(ref("layer")), "text": TEXT}, "layers")
    one_layer = {"if": having("choices"), "then": ref("layer"), "else": ref("choices")}
    return {
        "properties": {"text": TEXT},
        "if": having("layers"),
        "then": layered,
        "else": one_layer,
    }


def choices():
    glyphs = "".join(f"\\{glyph}" if glyph in "\\^]-[" else glyph for glyph in FLOOR_GLYPHS)
    built_in = TEXT | {"minLength": 1, "not": {"pattern": f"[^{glyphs}]"}}
    return either(built_in, ref("tile"), array(either(ref("builtIn"), ref("tile")), minItems=1))


def tile():
    properties = {
        "terrain": choice(Terrain),
        "feature": TEXT,
        "trap": FLAG,
        "monster": TEXT,
        "monsterLevels": whole(-MOST),
        "monsterDepths": whole(0),
        "items": ref("texts"),
        "itemLevels": whole(-MOST),
        "glyph": ref("glyph"),
        "weight": whole(1),
        "text": {},
    }
    return table(properties) | {
        "if": {"propertyNames": {"enum": ["glyph", "weight"]}},
        "then": {"properties": {"glyph": ref("builtIn")}},
    }


def step():
    share = table({"count": whole(1), "with": ref("with"), "together": FLAG}, "with")
    block = TEXT | {"minLength": 1}
    blocks = array(block, minItems=1, description="Blocks of equal length")
    kinds = either(
        table({"replace": TEXT, "with": ref("with"), "together": FLAG}, "replace", "with"),
        table({"deal": TEXT, "shares": array(share)}, "deal", "shares"),
        table({"shuffle": either(block, blocks)}, "shuffle"),
        table({"subvault": TEXT, "tags": either(TEXT, weights())}, "subvault", "tags"),
    )
    return kinds | {"oneOf": list(map(having, STEPS))}


def pack():
    properties = {
        "members": either(FILLED, array(FILLED, minItems=1, maxItems=MOST_MEMBERS)),
        "at": ref("square"),
        "facing": either({"type": "number", "minimum": -360, "maximum": 360}, choice(COMPASS)),
        "role": choice([GUARD, PATROL, LAIR, "none"]),
        "faction": TEXT,
        "route": array(ref("square"), maxItems=limits.STOPS.most),
    }
    return table(properties, "members", "at")


def schema():
    top = table({"format": {"const": FORMAT}, "source": {}}, "format", "vault")
    top["properties"]["vault"] = array(ref("vault"), minItems=1)
    square = array({"type": "integer"}, minItems=2, maxItems=2, description="[column, row], from 0")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "delvewright common vault format",
        "description": "A *.vault.toml file. Unknown keys are allowed, for later versions.",
        **top,
        "$defs": {
            "texts": either(TEXT, array(TEXT)),
            "glyph": TEXT | {"minLength": 1, "maxLength": 1},
            "builtIn": {"enum": list(FLOOR_GLYPHS)},
            "square": square,
            "vault": vault(),
            "legendEntry": legend_entry(),
            "layer": table({"choices": ref("choices"), "group": whole(0), "text": {}}, "choices"),
            "choices": choices(),
            "tile": tile(),
            "step": step(),
            "with": either(TEXT | {"minLength": 1}, weights(propertyNames=ref("glyph"))),
            "pack": pack(),
        },
    }


def page():
    """Return the schema as JSON, with each array of words on one line."""
    text = json.dumps(schema(), indent=2)
    words = r'\[\s+((?:"[^"\n]*",?\s+)+)\]'
    return re.sub(words, lambda found: json.dumps(json.loads(found[0])), text) + "\n"


if __name__ == "__main__":
    print(page(), end="")
