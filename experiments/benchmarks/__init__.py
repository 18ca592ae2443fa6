"""Times taskdict beside its peers. docs/speed.md gives the method.

A floor is the larger of operations / peak rate and bytes / bandwidth. The run measures both rates
on each number of threads, by a float32 matrix product and by copying 256 MiB. Inputs that fit in
the cache can beat the bandwidth. Each row's `Work` holds its counts.

The error of codes is ‖Z − Z*‖ / ‖Z*‖, with Z* from SPAMS in float64, which the optimality
conditions must prove right to 1e-7. In large dictionaries it is the optimality residual.
"""
