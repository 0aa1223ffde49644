"""Learning a policy by its gradient."""
