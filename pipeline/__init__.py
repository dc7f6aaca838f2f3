"""The jobs, the command line, the report and its server."""
