import os

# Test workers and their kernels share the cores, so extra threads for matrices only get in the way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
