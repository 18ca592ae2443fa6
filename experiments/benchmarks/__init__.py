"""Times taskdict beside its peers. docs/speed.md gives the method of each row."""
