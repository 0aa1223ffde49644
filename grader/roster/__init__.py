"""Who is in the class, and which of them a name or file belongs to."""
