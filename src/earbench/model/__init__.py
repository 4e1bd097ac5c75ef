"""The records that every stage shares, and the errors that users see."""
