"""Times the grid jobs on two single-threaded MPI ranks beside one. Runs in any Python."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from support import check_agreement, report

SETTINGS = {
    "KINEMA_THREADS": "1",
    # Open MPI, perhaps as root, with shared memory alone.
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "HWLOC_COMPONENTS": "-gl",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
}


def run_on(ranks: int) -> list[Any]:
    script = Path(__file__).with_name("grid_jobs.py")
    with tempfile.TemporaryDirectory() as folder:
        command = ["mpirun", "-np", str(ranks), "pvbatch", "--sym", "--dr", str(script), folder]
        subprocess.run(command, env=os.environ | SETTINGS, check=True)
        return [json.loads(Path(folder, f"{rank}.json").read_text()) for rank in range(ranks)]


def main() -> None:
    probe = ["pvpython", "--no-mpi", "--dr", "-c", "import vtkmodules.vtkParallelMPI"]
    if subprocess.run(probe, capture_output=True).returncode:
        print("This ParaView has no MPI.", file=sys.stderr)
        sys.exit(os.EX_UNAVAILABLE)
    for alone, *pair in zip(*run_on(1), *run_on(2), strict=True):
        shared = pair[0]["probes"] | pair[1]["probes"]
        for place, value in alone["probes"].items():
            check_agreement(f"{alone['job']} on two ranks", abs(shared[place] - value), 1e-5)
        device, job = alone["device"], f"two ranks, {alone['job']}"
        note = f"{pair[0]['bytes_a_step']:.0f} bytes exchanged a step"
        report(
            device, job, "Gcell/s", min(rank["rate"] for rank in pair), "one rank", alone["rate"], note=note
        )
        for number, rank in enumerate(pair):
            note = f"of which {rank['before']:.0f} were held before the job"
            report(
                device,
                f"{job}, rank {number}'s peak",
                "MiB",
                rank["peak"],
                "one rank's",
                alone["peak"],
                note=note,
            )


main()
