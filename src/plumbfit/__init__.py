"""Linear models for tables: leak-free, in your units, and verified or flagged."""
