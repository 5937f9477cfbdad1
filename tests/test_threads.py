import os
import subprocess
import sys

LOADED_LATE = """
from isogloss.threads import limited_to
with limited_to(1):
    import numpy, scipy.optimize, threadpoolctl
    print({pool["num_threads"] for pool in threadpoolctl.threadpool_info()})
"""


def test_the_limit_reaches_a_blas_that_is_first_used_inside_it():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    shown = subprocess.check_output([sys.executable, "-c", LOADED_LATE], env=environment, text=True)
    assert shown.strip() == "{1}"
