"""The course's record: one SQLite file, and all of the project's SQL."""
