"""The two-phase generation, its schedules, the loop that drives them, and what rounding adds."""
