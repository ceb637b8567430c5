"""What every layer needs: errors, the cache, workers, names, results and output files."""
