"""The ways in and out of the explorer: uploads, the form of the reader, and downloads."""
