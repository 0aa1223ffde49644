"""Paper exams: printing, placing and reading scans, settling boxes, and returning pages.

Only `scanning` and what it imports need the extra `ml-grader[scan]`.
"""
