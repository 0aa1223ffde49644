"""The rules, as pure functions of a quiz, one student's events and the time.

Every route calls these. Nothing else compares a time with a deadline.
"""
