"""`oat verify`: searches for input that breaks a property, faults a cycle or blocks one."""
