"""The pages that students and instructors use in a browser."""
