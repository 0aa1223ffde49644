from functools import cached_property
from typing import Annotated

from grader import Draw, Exercise, Figure, Givens, Limits, Work
from grader.figures.gridworld import MOVES, gridworld

from . import solver
from .grid import Grid, Square
from .process import Gamma, draw_gamma
from .steps import ask_sweep, require_clear_choices
from .steps import sweep_working as sweep_working

_Side = Limits(min_length=1, max_length=12)


class World(Givens, dict=True):
    # Rows from the top: "." is open, "#" a wall, and a number an exit with that reward.
    grid: Annotated[list[Annotated[list[Square], _Side]], _Side]
    gamma: Gamma
    # The probability of slipping sideways, half of it to each side.
    noise: Annotated[float, Limits(ge=0, le=1)] = 0
    living: float = 0
    sweeps: Annotated[int, Limits(ge=1, le=200)] = 2

    def __post_init__(self) -> None:
        if len({len(row) for row in self.grid}) > 1:
            raise ValueError("The rows of grid must all have the same length.")
        if not any("." in row for row in self.grid):
            raise ValueError('The grid needs an open cell, written ".".')

    @cached_property
    def layout(self) -> Grid:
        return Grid(self.grid)


def draw(rng: Draw) -> World:
    rows, cols, walls = rng.by_difficulty((2, 3, 0), (2, 3, 1), (3, 3, 1))
    squares: list[Square] = [rng.number(4, 20), rng.number(-12, -2)]
    squares += ["#" if i < walls else "." for i in range(rows * cols - 2)]
    squares = rng.shuffled(squares)
    grid = [squares[i : i + cols] for i in range(0, len(squares), cols)]
    noise = rng.by_difficulty(0, rng.pick([0.2, 0.4]), rng.pick([0.2, 0.4]))
    given = World(grid, draw_gamma(rng), noise, rng.pick([-0.2, -0.4, -0.5, -0.6, -1.5, -2]))
    # Every open cell must have a way to the good exit.
    goal = max(given.layout.exits, key=given.layout.exits.__getitem__)
    reached = [goal]
    for i, j in reached:
        around = [(i + down, j + right) for down, right in MOVES.values()]
        reached += [cell for cell in around if cell in given.layout.open and cell not in reached]
    rng.require(len(reached) > len(given.layout.open), "no cell cut off")
    return given


def picture(given: World, best: dict[str, list[str]] | None = None) -> Figure:
    grid = given.layout
    policy = {cell: best[name] for cell, name in grid.open.items()} if best else None
    return gridworld(
        *grid.size,
        names=grid.open,
        walls=grid.walls,
        exits=grid.exits,
        rewards=grid.exits,
        policy=policy,
    )


def _as_understood(given: World, work: Work) -> solver.Model:
    grid = given.layout
    noise = 0 if work.slips("slip-dropped") else given.noise
    living = 0 if work.slips("living-dropped") else given.living
    model = grid.model(noise, living, work.convention("reward"))
    if work.slips("bump-dropped"):
        model = {
            state: {a: [("" if s == state else s, p, r) for s, p, r in o] for a, o in row.items()}
            for state, row in model.items()
        }
    if work.slips("terminal-updated"):
        model = {
            name: {"stay": [(name, 1, grid.exits[cell])]} if cell in grid.exits else model[name]
            for cell, name in grid.names.items()
        }
    return model


def solve(given: World, work: Work) -> None:
    model, asked = _as_understood(given, work), list(given.layout.open.values())
    history = [given.layout.first_values(work.convention("reward"))]
    for k in range(1, given.sweeps + 1):
        weight = 1 if k == 1 else 3
        history.append(ask_sweep(f"v{k}", model, history[-1], given.gamma, asked, work, weight))
    q = solver.q_values({state: model[state] for state in asked}, history[-1], given.gamma)
    best = solver.greedy(q)
    require_clear_choices(q, work, ties=True)
    work.require(not set(MOVES).intersection(*best.values()), "no one move best everywhere")
    work.show(model=model, history=history, q=q, best=best)
    work.policy("policy", best, list(MOVES))


exercise = Exercise(
    "Value iteration in a gridworld",
    draw,
    solve,
    mistakes={
        "slip-dropped": "You let every move succeed. Weight the slips to each side in as well.",
        "bump-dropped": (
            "You gave no value to a move into a wall or edge. It leaves the agent where it is, "
            "so it counts that cell's value."
        ),
        "terminal-updated": "You let an exit pay again and again. It pays once, and then all ends.",
        "living-dropped": "You left out the reward that ordinary steps pay.",
    },
    conventions=["sweep", "reward"],
    decimals=3,
)
