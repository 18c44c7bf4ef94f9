import os

import pytest

pytest.register_assert_rewrite("report_page")
from report_page import browser, page  # noqa: E402, F401 - fixtures

# Tests run side by side, and NumPy's BLAS threads would spin on the cores of the others.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
