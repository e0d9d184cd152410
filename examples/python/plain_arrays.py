"""Passing the plain arrays of objects that have units or labels."""

import dyad
import numpy as np
import pandas as pd
import pint

far, near = pint.Quantity(np.array([1.0]), "km"), pint.Quantity(np.array([500.0]), "m")
frame = pd.DataFrame({"area": [4.0, 9.0]})

print(dyad.add(far.m_as("m"), near.m_as("m")).tolist())  # prints: [1500.0]
print(dyad.sqrt(frame["area"].to_numpy()).tolist())  # prints: [2.0, 3.0]
