"""Figures for exercises: a canvas, and the diagrams that are drawn on it."""
