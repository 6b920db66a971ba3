"""`analyze` by mouse and keyboard, for a file that the reader uploads."""
