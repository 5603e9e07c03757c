"""What a process or Redis keeps loaded. All of it can be made again from storage."""
