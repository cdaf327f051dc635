import os
import signal

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from robustsvm import Study, run
from tests.cohorts import cohort

STUDY = Study(method=["robust-svm", "ad-dpd-lasso"], cv=4, repeats=2, permutations=3)


@pytest.mark.parametrize("kill", [False, True])
def test_a_two_worker_cluster_gives_the_local_result(kill):
    local = run(STUDY, cohort())
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:kill]

        def progress(done):
            if victims and done > 0.2:
                os.kill(victims.pop(), signal.SIGKILL)

        remote = run(STUDY, cohort(), scheduler=cluster.scheduler_address, progress=progress)
    assert not victims
    for name in ("predictions", "permutations", "coefficients"):
        pd.testing.assert_frame_equal(remote.tables[name], local.tables[name], check_exact=True)
