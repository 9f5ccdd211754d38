"""Works out, without sampling, what one square can become and with what odds."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import product

from delvewright.core.geometry import Square
from delvewright.vault.model import Vault
from delvewright.vault.script import Choices, Deal, Paint, Replace, Script, Shuffle, Step, Subvault
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Tile, describe

Shares = dict[str, float]
_SUBVAULT = "a subvault"
_MAX_OUTCOMES = 200


def odds_at(vault: Vault, square: Square, script: Script | None = None) -> list[tuple[str, float]]:
    """Return each outcome with its chance, the likeliest first."""
    script = script or vault.script
    shares: Shares = {vault.rows[square[1]][square[0]]: 1.0}
    counts: Shares = dict(Counter("".join(vault.rows)))
    for step in script.steps:
        if isinstance(step, Paint) and square in step.squares:
            shares = {step.glyphs[step.squares.index(square)]: 1.0}
        moves = _moves(step, counts)
        shares = _after(shares, moves)
        counts = _after(counts, moves)
    odds: defaultdict[str, float] = defaultdict(float)
    for glyph, share in shares.items():
        definition = script.glyphs.get(glyph, UNDEFINED)
        outcomes = {glyph: 1.0} if glyph == _SUBVAULT else _outcomes(definition)
        for text, chance in outcomes.items():
            odds[text] += share * chance
    return sorted(((text, p) for text, p in odds.items() if p > 1e-9), key=lambda pair: -pair[1])


def _shares_of(choices: Choices) -> Shares:
    total = sum(weight for _, weight in choices)
    return {glyph: weight / total for glyph, weight in choices}


def _moves(step: Step, counts: Shares) -> dict[str, Shares]:
    """Return what a step turns each glyph into. A deal uses the mean `counts` of the glyphs."""
    match step:
        case Replace():
            return dict.fromkeys(step.keys, _shares_of(step.choices))
        case Subvault():
            return {glyph: {_SUBVAULT: 1.0} for glyph in step.keys}
        case Shuffle():
            text = "".join(step.blocks)
            length = len(step.blocks[0])
            peers = {glyph: Counter(text[text.index(glyph) % length :: length]) for glyph in text}
            return {glyph: _shares_of(tuple(peers[glyph].items())) for glyph in peers}
        case Deal():
            left = total = sum(counts.get(glyph, 0) for glyph in set(step.keys)) or 1
            dealt: defaultdict[str, float] = defaultdict(float)
            for share in step.shares:
                taken = min(left, share.squares or left)
                left -= taken
                for glyph, chance in _shares_of(share.choices).items():
                    dealt[glyph] += chance * taken / total
            return {key: {**dealt, key: dealt.get(key, 0) + left / total} for key in step.keys}
    return {}


def _after(shares: Shares, moves: Mapping[str, Shares]) -> Shares:
    result: defaultdict[str, float] = defaultdict(float)
    for glyph, share in shares.items():
        for new, chance in moves.get(glyph, {glyph: 1.0}).items():
            result[new] += share * chance
    return result


def _outcomes(definition: Definition) -> Shares:
    tiles: list[tuple[Tile, float]] = [(BARE, 1.0)]
    for layer in definition.layers:
        total = sum(weight for _, weight in layer.choices)
        pairs = product(tiles, layer.choices)
        tiles = [(tile.under(top), p * weight / total) for (tile, p), (top, weight) in pairs]
        if len(tiles) > _MAX_OUTCOMES:
            return {definition.text: 1.0}
    if len(tiles) == 1 and definition.layers and len(definition.text) > 1:
        return {definition.text: 1.0}
    shares: defaultdict[str, float] = defaultdict(float)
    for tile, chance in tiles:
        shares[describe(tile)] += chance
    return shares
