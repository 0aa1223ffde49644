"""Other systems: gradebooks, question banks, autograders and CI."""
