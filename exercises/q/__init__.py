"""Action values and learning from experience."""
