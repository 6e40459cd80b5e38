"""RL-LSTM that learns again and again from stored episodes."""
