"""Single units: what they compute, what they can represent, and how they learn."""
