"""The two lower layers of the controller: event extraction and reactive behaviors."""
