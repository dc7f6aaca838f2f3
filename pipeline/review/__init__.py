"""Shows the evidence: in a terminal, in self-contained pages, and through the checker."""
