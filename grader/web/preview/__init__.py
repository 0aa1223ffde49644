"""A quiz file and the bank as pages, for the instructor who is writing the quiz."""
