"""Playing trials in other processes: on this machine's other cores, or on a Dask cluster."""
