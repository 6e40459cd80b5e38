"""What compiled code is built from: compiler options, the cache, vectors, random numbers."""
