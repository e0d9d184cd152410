import dyad
import numpy as np


@dyad.fuse
def wind_chill(celsius, km_per_hour):
    wind = np.maximum(km_per_hour, 5) ** 0.16
    return 13.12 + 0.6215 * celsius - 11.37 * wind + 0.3965 * celsius * wind


celsius, speeds = np.array([0.0, -10.0]), np.array([10.0, 30.0])
print(wind_chill(celsius, speeds).round(1))  # prints: [ -3.3 -19.5]
