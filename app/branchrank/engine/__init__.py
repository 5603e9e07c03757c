"""The two-phase model: schedules, the generation loop, bounds and kernels."""
