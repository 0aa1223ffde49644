"""Reading what people type, and comparing it with a key. Knows nothing of exercises."""
