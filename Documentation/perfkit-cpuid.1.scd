perfkit-cpuid(1)

# NAME

perfkit-cpuid - say what each kind of core is, here or in a capture

# SYNOPSIS

*perfkit cpuid* [_options_]

# DESCRIPTION

Prints an entry for each core type, in order of first CPU: its CPUs, id, vendor,
name, codename, microarchitecture, role, decoded fields and source. Then come
the hypervisor and the kernel's PMUs. A machine with no core PMU says so: perf
has no hardware events there. Offline CPUs are left out. A part that the tables
lack gets its id and fields, and no name.

The id is perf's. On Arm it is MIDR_EL1 as 0x and 16 hex digits. On x86 it is
_Vendor_-_family_-_MODEL_-_STEPPING_, the last two in hex. Other architectures
have no id, and show what /proc/cpuinfo offers. cpus.md gives the sources.

# OPTIONS

*--cpu* _LIST_, *--cpus* _LIST_
	Describe only these CPUs. One that is offline or absent is an error.

*--sysroot* _PATH_
	Read another machine, of any architecture, and nothing of this one.
	_PATH_ is a folder with proc/ and sys/, as made by perfkit's capture.sh,
	lscpu, hwloc or sos; or a file with a /proc/cpuinfo anywhere in it; or - for
	standard input.

*--dump* _FILE_
	Decode x86 registers saved by *cpuid -r* or by AIDA64, as InstLatx64
	publishes them. The content decides how a file is read, so this option and
	*--sysroot* take the same files.

*--id* _ID_
	Decode this id and read no machine. An x86 id may lack its stepping.

*--match* _PATTERN_
	Exit with 0 if a selected CPU matches, else 3.

	A pattern that starts with 0x is a MIDR. It matches the same part at
	that variant and revision or later: r1p3 < r2p0 < r2p1.

	Any other is one of perf's x86 patterns, a POSIX extended regular
	expression. With exactly three dashes, counting those in brackets, it
	must match the whole id; otherwise the id without its stepping.

*--mapfile* _FILE_
	Say which event files apply to each core type, from the x86 or arm64
	mapfile.csv under the kernel's tools/perf/pmu-events/arch. The first
	line is skipped and the first matching row wins, as in perf. Exit with
	3 if no core type matches.

*-f*, *--format* _NAME_
	*default*, *simple* or *json*. *simple* prints a line for each core type:
	its id, or with *--mapfile* its event files, or - if there is none.

*--json*
	Short for *--format json*.

# ENVIRONMENT

*PERF_CPUID*
	Replaces the id of the live machine, as in perf, and shows as the
	source. It has no effect with *--sysroot*, *--dump* or *--id*, or on
	other commands.

# EXAMPLES

```
perfkit cpuid
perfkit cpuid --id AuthenticAMD-25-11-1
perfkit cpuid --id 0x00000000414fd0c1 --match 0x00000000413fd0c0
```

# SEE ALSO

*perfkit*(1), *perfkit-cacheline*(1), *lscpu*(1)
