"""A quiz issued to a class: its record, submissions and grades."""
