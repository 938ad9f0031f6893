"""Long work in seeded chunks, on threads or on a Dask cluster, that can stop and go on."""
