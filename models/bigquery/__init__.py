"""Results as BigQuery tables. Only `client` needs the gcp extra, and only when it is called."""
