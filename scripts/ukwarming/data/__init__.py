"""Where observations come from: files, downloads and simulation."""
