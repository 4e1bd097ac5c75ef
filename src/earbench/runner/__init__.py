"""Cases in, trials out."""
