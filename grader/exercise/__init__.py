"""The exercise model: givens drawn once, one solve function, replayed."""
