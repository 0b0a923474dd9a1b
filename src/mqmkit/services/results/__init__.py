"""What follows from the marks: the dashboard, the analyses, the gate and a report's figures."""
