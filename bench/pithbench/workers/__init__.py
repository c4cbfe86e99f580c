"""Child processes under limits of time and memory. Nothing here knows about runs."""
