"""RL-LSTM as published: it learns from each step once, as it happens."""
