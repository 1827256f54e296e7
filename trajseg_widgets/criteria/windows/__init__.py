"""ComputeLongestValid, and the windows that it slides along a track (Alewijnse §2.4)."""
