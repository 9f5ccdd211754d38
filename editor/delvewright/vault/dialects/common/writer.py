"""Turns a script and facts into the values of a `[[vault]]` table."""

from collections.abc import Mapping

from delvewright.vault.dialects.common.reader import MIRRORS
from delvewright.vault.records import Facts
from delvewright.vault.script import Choices, Deal, Replace, Shuffle, Step, Subvault
from delvewright.vault.tiles import BARE, Definition, Layer, tile_table

Values = Mapping[str, object]


def _layer(layer: Layer) -> dict[str, object]:
    choices = [tile_table(tile) | ({"weight": n} if n != 1 else {}) for tile, n in layer.choices]
    return {"choices": choices} | ({} if layer.group is None else {"group": layer.group})


def definition_table(definition: Definition) -> Values:
    layers = definition.layers or (Layer(((BARE, 1),)),)
    if len(layers) > 1:
        return {"text": definition.text, "layers": list(map(_layer, layers))}
    if len(layers[0].choices) > 1:
        return {"text": definition.text, **_layer(layers[0])}
    return {"text": definition.text, **tile_table(layers[0].choices[0][0])}


def _replacement(choices: Choices, together: bool) -> dict[str, object]:
    return {"with": dict(choices), "together": True} if together else {"with": dict(choices)}


def step_table(step: Step) -> Values:
    match step:
        case Replace():
            return {"replace": step.keys, **_replacement(step.choices, step.together)}
        case Deal():
            shares = [
                ({"count": count} if count else {}) | _replacement(choices, together)
                for count, choices, together in step.shares
            ]
            return {"deal": step.keys, "shares": shares}
        case Shuffle():
            return {"shuffle": step.blocks}
        case Subvault():
            return {"subvault": step.keys, "tags": dict(step.tags)}
    raise ValueError(f"{step} rolls nothing")


def facts_table(facts: Facts) -> Values:
    """Return the facts that differ from the defaults."""
    defaults = _all_facts(Facts())
    return {key: value for key, value in _all_facts(facts).items() if value != defaults[key]}


def _all_facts(facts: Facts) -> Values:
    mirror = (facts.mirrors_across, facts.mirrors_down)
    return {
        "author": facts.author,
        "tags": facts.tags,
        "minDepth": facts.shallowest,
        "maxDepth": facts.deepest,
        "weight": facts.weight,
        "rotate": facts.turns,
        "mirror": next(name for name, meaning in MIRRORS.items() if meaning == mirror),
    }
