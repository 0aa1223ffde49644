"""A gridworld as a Markov decision process, under each way of paying rewards."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Literal

from grader.figures.gridworld import MOVES, Cell

from .solver import Model, Outcome, Values

# An open cell, a wall, or an exit with its reward.
Square = Literal[".", "#"] | float


class Grid:
    def __init__(self, squares: Sequence[Sequence[Square]]) -> None:
        cells = {(i, j): square for i, row in enumerate(squares) for j, square in enumerate(row)}
        self.size = len(squares), len(squares[0])
        self.walls = [cell for cell, square in cells.items() if square == "#"]
        self.exits = {cell: pay for cell, pay in cells.items() if not isinstance(pay, str)}
        places = {(i, j): f"r{i + 1}c{j + 1}" for (i, j), square in cells.items() if square != "#"}
        self.open = {cell: name for cell, name in places.items() if cell not in self.exits}
        if len(self.open) <= len(ascii_uppercase):
            self.open = dict(zip(self.open, ascii_uppercase, strict=False))
        self.names = places | self.open

    def first_values(self, reward: str) -> Values:
        paid = self.exits if reward == "state" else {}
        return {name: paid.get(cell, 0.0) for cell, name in self.names.items()}

    def model(self, noise: float, living: float, reward: str) -> Model:
        """Only under the `action` convention is an exit a state, whose one action collects."""
        model: Model = {}
        on_arrival = self.exits if reward == "transition" else {}
        for cell, name in self.names.items():
            if cell in self.open:
                ends = {way: self._end(cell, way) for way in MOVES.values()}
                lands = {
                    way: (self.names[to], on_arrival.get(to, living)) for way, to in ends.items()
                }
                model[name] = {move: _outcomes(lands, way, noise) for move, way in MOVES.items()}
            elif reward == "action":
                model[name] = {"exit": [("", 1, self.exits[cell])]}
        return model

    def _end(self, cell: Cell, way: Cell) -> Cell:
        target = cell[0] + way[0], cell[1] + way[1]
        return target if target in self.names else cell


def _outcomes(lands: dict[Cell, tuple[str, float]], way: Cell, noise: float) -> list[Outcome]:
    chances = {lands[way]: 1 - noise}
    for side in ((way[1], way[0]), (-way[1], -way[0])):
        chances[lands[side]] = chances.get(lands[side], 0) + noise / 2
    return [(after, chance, pay) for (after, pay), chance in chances.items() if chance]
