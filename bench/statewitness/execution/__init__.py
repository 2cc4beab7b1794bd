"""Planning a run's trials and playing them: in threads, in worker processes, or on a Dask cluster."""
