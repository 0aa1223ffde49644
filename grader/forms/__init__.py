"""Other ways to ask an exercise, all derived from its replay."""
