"""From a quiz file to each student's variants and sheets."""
