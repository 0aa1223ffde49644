"""A student's pages. `g.student` is who is signed in."""
