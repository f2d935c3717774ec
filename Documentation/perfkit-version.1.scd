perfkit-version(1)

# NAME

perfkit-version - print the version

# SYNOPSIS

*perfkit version*

# DESCRIPTION

Prints one line, "perfkit version" and the number. *perfkit --version* is the same.

# SEE ALSO

*perfkit*(1)
