"""The givens that convolutions share, with their limits."""

from typing import Annotated, Literal

from msgspec import Meta

Named = Literal["valid", "same", "full"]
Zeros = Annotated[int, Meta(ge=0, le=100)]
Padding = Named | Zeros | tuple[Zeros, Zeros]
Stride = Annotated[int, Meta(ge=1, le=1000)]
Samples = Annotated[list[float], Meta(min_length=1, max_length=2000)]
Weights = Annotated[list[float], Meta(min_length=1, max_length=100)]
