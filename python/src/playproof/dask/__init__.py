"""`python -m playproof.dask` plays tests on a Dask cluster."""
