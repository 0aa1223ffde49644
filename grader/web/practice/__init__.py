"""Practice on fresh questions, beside a course or alone."""
