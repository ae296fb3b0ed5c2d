"""Default fits of the four benchmark schools, checked by the independent yardstick sampler.

python validation/schools.py      needs ../shared

The yardstick's own noise in a t-ratio is about 1/√(effective draws).
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import ergmkit as ek

SHARED = Path(__file__).resolve().parents[2] / "shared"
EFFECTIVE_DRAWS = {2: 3000, 72: 2000, 32: 1500, 50: 1000}
MODEL = ek.Model(
    "edges + mutual + absdiffcat('grade') + nodemix('sex') + nodematch('race') + gwesp(0.25)",
    "bd(by='sex', maxout=5)",
)

print("| Pupils | Converged | Effective draws | Largest t | tconv.max |\n|---|---|---|---|---|")
for number, draws in EFFECTIVE_DRAWS.items():
    folder = SHARED / f"schools/addhealth-{number:02}"
    fit = ek.fit(MODEL, ek.read(folder, nonrespondents="responded == 0"), seed=1)
    with tempfile.TemporaryDirectory() as scratch:
        theta = Path(scratch, "theta.json")
        theta.write_text(json.dumps(fit.coef.tolist()))
        command = [sys.executable, SHARED / "yardstick/yardstick.py", folder, "check", theta]
        found = json.loads(subprocess.check_output([*command, str(draws)]))
    ratios = f"{found['t_max']:.3f} | {found['tconv_max']:.3f}"
    print(f"| {fit.net.n:,} | {fit.converged} | {draws:,} | {ratios} |", flush=True)
