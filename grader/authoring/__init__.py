"""For an exercise's author: solving one question, and the self-test."""
