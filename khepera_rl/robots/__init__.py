"""Robot models, and how their sensors and motors respond."""
