"""Point cloud files in and out."""
