"""The givens that convolutions share, with their limits."""

from typing import Annotated, Literal

from grader import Limits

Named = Literal["valid", "same", "full"]
Zeros = Annotated[int, Limits(ge=0, le=100)]
# Pairs are lists: msgspec corrupts memory on a union of a bounded int and a fixed tuple.
TWO = Limits(min_length=2, max_length=2)
Padding = Named | Zeros | Annotated[list[Zeros], TWO]
Stride = Annotated[int, Limits(ge=1, le=1000)]
Samples = Annotated[list[float], Limits(min_length=1, max_length=2000)]
Weights = Annotated[list[float], Limits(min_length=1, max_length=100)]
