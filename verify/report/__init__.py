"""Results for people and for programs: the terminal, HTML, JSON, JUnit and GitHub annotations."""
