perfkit-help(1)

# NAME

perfkit-help - list the commands, or describe one

# SYNOPSIS

*perfkit help* [_COMMAND_ [_COLLECTION_ [_BENCHMARK_]]]

# DESCRIPTION

Alone, lists the commands. With more words, prints what they would print with
*--help*: the options, their defaults and an example.

# EXAMPLES

```
perfkit help bench futex wake
```

# SEE ALSO

*perfkit*(1)
