"""What a course is made of: quizzes, students, events and grades. Data, with no rules."""
