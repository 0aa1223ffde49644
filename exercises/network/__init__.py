"""Layered networks: what they compute, and how to build one."""
