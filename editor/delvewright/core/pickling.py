"""Lets values with cached properties be sent to other processes while threads still use them."""


class SafeToPickle:
    """Pickles a copy of its attributes, since another thread may cache one more meanwhile."""

    def __getstate__(self) -> dict[str, object]:
        return vars(self).copy()
