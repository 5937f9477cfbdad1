"""What every layer uses: errors, limits, threads, progress and shared arithmetic."""
