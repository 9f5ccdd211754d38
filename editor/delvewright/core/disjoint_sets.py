"""Keeps track of which numbered things have been joined to which (union-find)."""


class DisjointSets:
    """Each number starts in a set of its own."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def find(self, number: int) -> int:
        """Return the number that stands for this one's set."""
        parents = self._parents
        while number in parents:
            parents[number] = parents.get(parents[number], parents[number])
            number = parents[number]
        return number

    def unite(self, one: int, other: int) -> bool:
        """Move one's set into the other's. Return whether they were apart."""
        one = self.find(one)
        other = self.find(other)
        if one != other:
            self._parents[one] = other
        return one != other
