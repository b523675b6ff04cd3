"""Models of one monthly series. Nothing here touches a file."""
