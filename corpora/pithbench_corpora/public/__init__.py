"""One loader for each public corpus. Each takes the folder of a checked copy."""
