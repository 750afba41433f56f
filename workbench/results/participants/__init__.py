"""Who is in the data, and how the file’s rows became the figures’ cases, as TRIPOD+AI asks."""
