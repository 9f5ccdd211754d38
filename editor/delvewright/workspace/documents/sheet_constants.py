"""The constants of a sheet that names no constants file."""

from collections import Counter

from delvewright.core import shipped
from delvewright.core.constants.file import find_comment, with_values
from delvewright.core.constants.table import DEFAULTS, SHARED_TOPICS, Constants, Stage, format_value
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.core.text import decode
from delvewright.dungeon.layouts.registry import constants_for
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.sheet import SheetDocument

_STOCKING_HEADING = "# Stocking"


def text_of_defaults(constants: Constants) -> str:
    """Return the default constants file, with the walls of another layout or generator."""
    text, _ = decode(read_bytes(shipped.DEFAULT_CONSTANTS))
    if not constants.generator and constants.layout == DEFAULTS.layout:
        return text
    walls = (each for each in constants_for(constants) if each.stage is Stage.WALLS)
    shown = [each for each in walls if each.has_default]
    shown.sort(key=lambda each: (each.name != "layout", each.topic in SHARED_TOPICS))
    lines = (f"{each.name} = {format_value(each.default)}".rstrip() for each in shown)
    return "\n".join([*lines, "", text[text.index(_STOCKING_HEADING) :]])


class SheetConstants(ConstantsDocument):
    """Shows every constant as a file would. What is tuned is saved in the sheet's own table."""

    format_name = "sheet constants"

    def __init__(self, sheet_document: SheetDocument) -> None:
        own = sheet_document.own_constants
        defaults = text_of_defaults(own)
        encoding = sheet_document.encoding
        data = defaults.encode(encoding or "utf-8", "replace")
        super().__init__(sheet_document.path, True, encoding, data, own.generator)
        self.sheet_document = sheet_document
        self._followed = self.constants
        self.follow_sheet()

    @property
    def name(self) -> str:
        sheet = self.sheet_document
        owner = sheet.sheet.generator if sheet.is_untitled else None
        return f"{owner or self.path.name}'s constants"

    @property
    def has_own_file(self) -> bool:
        return False

    @property
    def is_unsaved(self) -> bool:
        return self.is_dirty or self.sheet_document.is_dirty

    @property
    def is_replaced(self) -> bool:
        """Tell whether the sheet has come to name a constants file."""
        return self.sheet_document.sheet.constants is not None

    def began_from(self) -> bytes:
        return repr(self._followed.changes_from(DEFAULTS)).encode()

    def follow_sheet(self) -> None:
        """Take on the sheet's path, and its new values for the constants that are not tuned."""
        self.path = self.sheet_document.path
        in_sheet = self.sheet_document.own_constants
        if in_sheet.generator != self._followed.generator:
            self.follow_generator(in_sheet.generator)
        changed = in_sheet.changes_from(self._followed)
        tuned = self.constants.changes_from(self._followed)
        self._followed = in_sheet
        if changed and self.saved_state:
            self.saved_state = self._with_text(
                with_values(self.saved_state.text, changed, in_sheet)
            )
        if untuned := {name: value for name, value in changed.items() if name not in tuned}:
            self.state = self._with_text(with_values(self.text, untuned, in_sheet))
            self.forget_history()  # An undo would bring back values that the sheet has dropped.

    def move_into_sheet(self) -> None:
        """Make the tuned values and the new comments an edit of the sheet. Raises InputError."""
        if self.errors:
            error = self.errors[0]
            cause = f"line {error.line} of the constants cannot go into it: {error.message}"
            raise InputError(cause, self.path)
        if self.constants.generator != self.sheet_document.sheet.generator:
            cause = (
                "its generator is named in the constants pane: use Save as, for a constants file"
            )
            raise InputError(cause, self.path)
        if self.is_replaced:
            raise InputError("names a constants file now, so it cannot hold these", self.path)
        values = self.constants.changes_from(self.sheet_document.own_constants)
        saved_text = (self.saved_state or self.state).text
        comments = list((_comments(self.text) - _comments(saved_text)).elements())
        if values or comments:
            self.sheet_document.edit(lambda text: text.set_constants(values, comments))
        self.sheet_document.is_contested |= self.is_contested
        self._mark_saved()

    def drop_edits(self) -> None:
        self.state = self.saved_state or self.state
        self.forget_history()


def _comments(text: str) -> Counter[str]:
    """Count the comments in a text. One that follows a setting is given that constant's name."""
    comments: Counter[str] = Counter()
    for line in text.split("\n"):
        if sign := find_comment(line):
            name = line[: sign.start()].partition("=")[0].strip()
            comment = line[sign.end() :].strip()
            comments[f"{name}: {comment}" if name else comment] += 1
    return comments
