"""Turns files, zips and tables into stored submissions."""
