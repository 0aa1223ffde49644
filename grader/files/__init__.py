"""Reads users' text and tables, and writes files whole."""
