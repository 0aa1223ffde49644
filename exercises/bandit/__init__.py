"""Learning which of several arms pays best."""
