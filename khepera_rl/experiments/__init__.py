"""Settings, run folders, training, evaluation and world checks."""
