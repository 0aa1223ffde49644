"""Page frames, styles and the starter course."""
