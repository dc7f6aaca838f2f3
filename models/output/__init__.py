"""What a job leaves in its output folder: tables of rows, and a summary."""
