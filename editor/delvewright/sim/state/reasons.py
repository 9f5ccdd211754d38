"""Records why a monster acts, as data. A reason becomes text only when someone reads it."""

from collections.abc import Iterator
from string import Formatter
from typing import NamedTuple

from delvewright.core.constants.table import Constants, format_value

_FORMATTER = Formatter()
ALERT = "!"
"""The weakest cry. Any other cry from the same pack is shown in its place."""


class Cause(NamedTuple):
    """A kind of reason. Any module may define its own."""

    template: str
    """A numbered gap is a fact of the moment. A named gap is a constant that decided."""
    cry: str = ""
    """A word shown over a monster that changes its state for this cause."""
    highlight: str = ""
    """The name of a rare kind of moment, if the camera should cut to it."""


class Stat(NamedTuple):
    """A fact that is one of a creature's own numbers. It reads as "notice of 20"."""

    owner: str
    """The name of a species, or "party"."""
    key: str
    value: float

    @property
    def link(self) -> str:
        """Return the name by which it is tuned, such as `Ghoul.notice`."""
        return f"{self.owner}.{self.key}"

    def __str__(self) -> str:
        return f"{self.key} of {self.value:g}"


Fact = float | str | Stat


class Why(NamedTuple):
    """A cause, with the facts that fill its gaps."""

    cause: Cause
    facts: tuple[Fact, ...] = ()

    @property
    def constants(self) -> list[str]:
        gaps = (gap for _, gap, _, _ in _FORMATTER.parse(self.cause.template))
        return [gap for gap in gaps if gap and gap.isidentifier()]

    @property
    def stats(self) -> list[str]:
        """Return the links to the creatures' own numbers that decided, such as `Ghoul.notice`."""
        return [fact.link for fact in self.facts if isinstance(fact, Stat)]

    def followed_by(self, words: str, fact: Fact) -> "Why":
        """Return this reason with more words at its end, in which `{}` is one more fact."""
        gap = f"{{{len(self.facts)}}}"
        cause = self.cause._replace(template=self.cause.template + words.format(gap))
        return Why(cause, (*self.facts, fact))

    def parts(self, constants: Constants) -> Iterator[tuple[str, str | None]]:
        """Yield the text in parts, each with the constant or the stat that it shows, if any.

        Such a part ends with the value.
        """
        unnumbered = iter(self.facts)
        for words, gap, style, conversion in _FORMATTER.parse(self.cause.template):
            yield words, None
            if gap is None:
                continue
            if gap.isidentifier():
                yield f"{gap} {format_value(getattr(constants, gap))}", gap
                continue
            fact = _FORMATTER.get_field(gap, self.facts, {})[0] if gap else next(unnumbered)
            text = format(_FORMATTER.convert_field(fact, conversion), style or "")
            yield text, fact.link if isinstance(fact, Stat) else None

    def text(self, constants: Constants) -> str:
        return "".join(part for part, _ in self.parts(constants))

    def record(self, constants: Constants) -> dict[str, object]:
        record: dict[str, object] = {"text": self.text(constants), "constants": self.constants}
        if stats := self.stats:
            record["stats"] = stats
        return record


# The cause of a state is a sentence without its subject.
NOTHING_SEEN = Cause("stands still: it has no role, and does not see the party")
SEES_PARTY = Cause("hunts the party, seen at {0:.1f} m, within its {1} m", cry=ALERT)
HIT_BY_PARTY = Cause("hunts the party, which hit it")
LOST_SIGHT = Cause("hunts where it last saw the party, for up to {forgetAfter} s")
PARTY_NEARER = Cause("keeps hunting the party, which is nearer than its foe, {0}")
FORGOT_PARTY = Cause("gave up: no sight of the party for {forgetAfter} s", cry="lost it")
PARTY_DEAD = Cause("has nothing to hunt: the party is dead")
SENSES_PARTY = Cause(
    "closes in on the party, {0:.1f} squares away, within {simpleChaseRange}", cry=ALERT
)
WANDERS = Cause("moves at random: the party is not within {simpleChaseRange}")
TO_STAIRS = Cause("follows the party, which took the stairs {0:.1f} m away, within {followRange}")
CAME_BY_STAIRS = Cause("hunts the party, which it followed by the stairs from within {followRange}")
DOZES = Cause("is frozen: it is idle, and the party is beyond {dozeRange}")
RESUMED = Cause("was away when this scene was saved")

FOLLOWS_PARTY = Cause("follows the party, which raised it")
LOST_PARTY = Cause("waits: the party that raised it is gone")
DEFENDS = Cause("fights {0}, which goes for {1}")
HIT_BY_ALLY = Cause("fights {0} before all else: that raised ally hit it")

SEES_RIVAL = Cause("feuds with {0}, seen at {1:.1f} m, within {feudSight}", cry="feud!")
HIT_BY_RIVAL = Cause("feuds with {0}, who hit it")
FOE_DEAD = Cause("is done feuding: {0} is dead")
FOE_GONE = Cause("is done feuding: {0} has left the floor")
FOE_TOO_FAR = Cause("let {0} go at {1:.1f} m, beyond {feudKeep}")
FORGOT_FOE = Cause("let {0} go: out of sight for {forgetAfter} s")

NEXT_FOE = Cause("goes straight on to {0}, seen at {1:.1f} m, within {feudSight}")
JOINS_MATE = Cause(
    "goes for {0}, as its pack mate {1} does {2:.1f} m away, within {packAlertRange}", cry=ALERT
)
FLEES = Cause("flees from {0}: {1} of {2} health is under its {3}", cry="flees!")
CORNERED = Cause("is cornered, and fights {0}, though {1} of {2} health is under its {3}")
HESITATES = Cause("hesitates before {0}, with its {1}")
HEALS = Cause("heals itself at {0} of {1} health, under {healBelow}: {2} left of its {3}")

KILLED = Cause("was killed by {0}")
POISONED = Cause("died of poison, at a point each {poisonEvery} s")
FOUND_DEAD = Cause("was dead when this scene was saved")

# Why a monster does not react is a whole sentence.
HOMEWARD = Cause("{0} is in sight at {1:.1f} m, but on its way home it pays no heed")
