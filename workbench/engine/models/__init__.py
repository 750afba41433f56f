"""Opening a study's models, and giving each its inputs."""
