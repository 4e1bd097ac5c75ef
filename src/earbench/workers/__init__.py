"""Work spread over processes that can be stopped when they hang."""
