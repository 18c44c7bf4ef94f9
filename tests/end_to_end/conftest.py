import os

# Tests run side by side, and NumPy's BLAS threads would spin on the cores of the others.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
