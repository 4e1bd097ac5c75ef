"""What the report of each verb says."""
