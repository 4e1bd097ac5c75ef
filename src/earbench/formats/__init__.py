"""Every file format, in and out, with the run folder."""
