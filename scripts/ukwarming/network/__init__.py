"""Models of many stations together. Nothing here touches a file."""
