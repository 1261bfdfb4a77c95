"""Direct3D 9's constants, enumerations, structures, macros and errors, and how arguments are read."""
