"""What is written from grades: grades.csv, feedback pages and the class report."""
