"""One description of a report, and a writer for each medium."""
