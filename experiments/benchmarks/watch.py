"""Runs a command, and prints a last line with its seconds and its peak memory in bytes.

This is a process of its own because Linux counts a parent's memory into its child's peak.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    print(time.perf_counter() - start, 1024 * usage.ru_maxrss)
    sys.exit(os.waitstatus_to_exitcode(status))
