# Built with the tests, and run only by hand: see docs/benchmarks.md.
gtally_add_subdirectories(.)
