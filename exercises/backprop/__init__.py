"""Backpropagation, in numbers and in symbols."""
