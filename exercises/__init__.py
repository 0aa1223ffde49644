"""The bank: a folder per topic, with a NumPy solver and a module and text per exercise."""
