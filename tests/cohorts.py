"""Small simulated cohorts that several test modules use."""

import numpy as np

from robustsvm import Dataset


def cohort(patients=24, replicates=3, features=6, effect=1.5, classes=2, seed=0, spread=0.5):
    """Patients differ by one SD, their replicates by `spread`, and classes by `effect`."""
    rng = np.random.default_rng(seed)
    codes = np.arange(patients) % classes
    centres = rng.normal(size=(patients, features))
    centres[np.arange(patients), codes] += effect
    owner = np.repeat(np.arange(patients), replicates)
    X = centres[owner] + rng.normal(0, spread, (len(owner), features))
    labels = np.array(["control", "disease", "other", "rare"])[codes[owner]]
    return Dataset(X, labels, groups=np.char.add("P", owner.astype(str)), simulated=True)


def write_csv(data, path):
    import pandas as pd

    columns = {"sample": np.char.add("S", data.sample_ids), "patient": data.groups, "label": data.y}
    described = pd.DataFrame({name: v for name, v in columns.items() if v is not None})
    described.join(pd.DataFrame(data.X, columns=data.feature_names)).to_csv(path, index=False)
    return path
