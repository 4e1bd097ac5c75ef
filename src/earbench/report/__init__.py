"""One description of a report, and a writer for each medium.

`content` decides what is said, in the terms of `description`. The media decide only how it looks, and know no
metric by name.
"""
