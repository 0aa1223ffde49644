"""Marks answers to one question."""
