"""The givens that convolutions share, with their limits."""

from typing import Annotated, Literal

from msgspec import Meta

Named = Literal["valid", "same", "full"]
Zeros = Annotated[int, Meta(ge=0, le=100)]
# Pairs are lists: msgspec corrupts memory on a union of a bounded int and a fixed tuple.
TWO = Meta(min_length=2, max_length=2)
Padding = Named | Zeros | Annotated[list[Zeros], TWO]
Stride = Annotated[int, Meta(ge=1, le=1000)]
Samples = Annotated[list[float], Meta(min_length=1, max_length=2000)]
Weights = Annotated[list[float], Meta(min_length=1, max_length=100)]
