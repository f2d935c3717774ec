/* Leaves out of the static binary what it cannot use, to keep it under 2 MB. */

/* sscanf() would bring these in for "%Lf", which no caller has. */
__strtold_internal = abort;
__strtof128_internal = abort;

/*
 * It has no symbols to debug by, so it needs unwind tables only where
 * pthread_exit() passes, in futex wake --classic.
 */
SECTIONS {
	/DISCARD/ : {
		EXCLUDE_FILE(*crt*.o *libgcc_eh.a:* *:pthread_exit.o *:unwind.o
			     *:pthread_create.o *:clone*.o *:backtrace.o
			     */harness/pool.o */bench/futex/*.o) *(.eh_frame)
	}
}
INSERT BEFORE .interp;
