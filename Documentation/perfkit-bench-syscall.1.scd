perfkit-bench-syscall(1)

# NAME

perfkit-bench-syscall - system calls

# SYNOPSIS

*perfkit bench* [_common options_] *syscall* _BENCHMARK_ [_options_]

# DESCRIPTION

*basic* times getppid and *getpgid* times getpgid. *fork* times a fork, the child's
exit and the wait for it. In *execve* the child runs /bin/true with no
environment. A run in which a child was stopped is dropped and redone.

# OPTIONS

*-l*, *--loop* _N_
	Operations. The default is 10000000, or 10000 for *fork* and *execve*.

# EXAMPLES

```
perfkit bench syscall basic -l 1000000
```

# SEE ALSO

*perfkit-bench*(1)
