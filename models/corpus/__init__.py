"""From a corpus to the pairs of documents worth comparing, and from their results to stories."""
