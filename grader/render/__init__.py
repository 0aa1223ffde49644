"""Turns variants into sheets, solutions and feedback, in each format."""
