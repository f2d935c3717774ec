/* `perfkit cpuid`: identifies the cores, and matches them against patterns. */
#include <stdlib.h>
#include <string.h>

#include "arch/core-types.h"
#include "arch/id.h"
#include "builtin/builtin.h"
#include "cli/subject.h"
#include "record/hardware.h"
#include "ui/document.h"
#include "ui/views/views.h"

struct cpuid_command {
	struct subject subject;
	const char *id, *match, *mapfile;
	int format;

	struct id_pattern pattern;
	struct cpuid_record record;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, NULL };

static const struct pk_option options[] = {
	OPT_SUBJECT(struct cpuid_command),
	{ PK_STRING(0, "id", struct cpuid_command, id), .value_name = "ID",
	  .help = "decode this id, with no hardware" },
	{ PK_STRING(0, "match", struct cpuid_command, match),
	  .value_name = "PATTERN",
	  .help = "exit with 0 if a CPU matches this MIDR or x86 regular expression, else 3" },
	{ PK_STRING(0, "mapfile", struct cpuid_command, mapfile),
	  .value_name = "FILE",
	  .help = "say which event files of this mapfile of perf's apply; exit with 3 if none" },
	OPT_FORMAT(struct cpuid_command, format, formats),
	{ 0 },
};

static bool is_stdin(const char *path)
{
	return path && !strcmp(path, "-");
}

static int check_usage(struct cpuid_command *command)
{
	const struct subject *subject = &command->subject;
	struct phrase problem;

	if (command->id && (subject->sysroot || subject->dump ||
			    !cpuset__empty(&subject->cpus)))
		return fail(
			"--id reads no machine, so it cannot go with --cpu, --sysroot or --dump");
	if ((is_stdin(subject->dump) || is_stdin(subject->sysroot)) &&
	    is_stdin(command->mapfile))
		return fail(
			"--%s and --mapfile cannot both read standard input",
			is_stdin(subject->dump) ? "dump" : "sysroot");
	if (command->match &&
	    !id_pattern__compile(&command->pattern, command->match, &problem))
		return fail("bad pattern '%s' for --match: %s", command->match,
			    problem.text);
	return 0;
}

static int assume_id(struct cpuid_command *command, const char *text,
		     enum id_source source)
{
	struct cpu_id id;

	if (!cpu_id__parse(&id, text)) {
		complain(0, "bad id '%s' in %s; expected one like " ID_EXAMPLES,
			 text,
			 source == SOURCE_ARGUMENT ? "--id" : "PERF_CPUID");
		return STATUS_USAGE;
	}
	core_types__assume(&command->record.cores, &id, source,
			   &command->subject.cpus);
	return STATUS_PROCEED;
}

static int identify(struct cpuid_command *command)
{
	const char *override = getenv("PERF_CPUID");
	struct subject *subject = &command->subject;
	const bool wants_all = cpuset__empty(&subject->cpus);
	int status;

	if (command->id)
		return assume_id(command, command->id, SOURCE_ARGUMENT);
	status = subject__open(subject);
	if (status != STATUS_PROCEED)
		return status;
	if (subject->system->kind == SYSTEM_LIVE && override && *override)
		return assume_id(command, override, SOURCE_ENVIRONMENT);

	/* All of them, since a core's role can depend on the others. */
	if (core_types__detect(&command->record.cores, subject->system,
			       &subject->system->online))
		return STATUS_FAILED;
	core_types__narrow(&command->record.cores, &subject->cpus);
	if ((wants_all && core_types__add_unnumbered(&command->record.cores,
						     subject->system)) ||
	    gaps__check(&command->record.cores, subject->system,
			&subject->cpus))
		return STATUS_FAILED;
	subject__warn(subject);
	gaps__warn(&command->record.cores, subject->system, &subject->cpus);
	return STATUS_PROCEED;
}

static bool apply_pattern(struct cpuid_record *record,
			  const struct id_pattern *pattern)
{
	bool any = false;

	record->has_matches = true;
	for (size_t i = 0; i < record->cores.nr; i++) {
		record->matches[i] = id_pattern__matches(
			pattern, &record->cores.types[i].core.id);
		any |= record->matches[i];
	}
	return any;
}

static int apply_mapfile(struct cpuid_record *record, const char *path)
{
	struct mapfile_query queries[MAX_CORE_TYPES] = { 0 };
	struct lines lines;
	bool any = false;
	int error;

	if (lines__open(&lines, path, MAPFILE_MAX_LINE, MAPFILE_MAX_SIZE))
		return STATUS_FAILED;
	for (size_t i = 0; i < record->cores.nr; i++)
		queries[i].id = &record->cores.types[i].core.id;
	error = mapfile__look_up(&lines, queries, record->cores.nr);
	lines__close(&lines);

	record->has_event_files = true;
	for (size_t i = 0; i < record->cores.nr; i++) {
		record->event_files[i] = queries[i].filename;
		any |= queries[i].filename != NULL;
	}
	if (error)
		return STATUS_FAILED;
	return any ? STATUS_OK : STATUS_NO;
}

static int report(struct cpuid_command *command)
{
	struct cpuid_record *record = &command->record;
	struct document document = { 0 };
	int status = STATUS_OK;

	if (cpuid_record__describe(record, command->subject.system))
		return STATUS_FAILED;
	if (command->mapfile)
		status = apply_mapfile(record, command->mapfile);
	if (status == STATUS_FAILED)
		return status;
	if (command->match && !apply_pattern(record, &command->pattern))
		status = STATUS_NO;

	if (command->format == FORMAT_JSON) {
		cpuid_record__print(record, stdout);
	} else if (command->format == FORMAT_SIMPLE) {
		cpuid_record__print_simple(record, stdout);
	} else {
		view__cpuid(&document, record);
		term__draw(&document, stdout);
		document__exit(&document);
	}
	return status;
}

static int run_cpuid(int argc, char **argv)
{
	struct cpuid_command command = { 0 };
	int status = command__parse(&cmd_cpuid, argc, argv, &command, NULL);

	if (status == STATUS_PROCEED)
		status = check_usage(&command) ? STATUS_USAGE :
						 identify(&command);
	if (status == STATUS_PROCEED)
		status = report(&command);
	cpuid_record__exit(&command.record);
	id_pattern__exit(&command.pattern);
	subject__close(&command.subject);
	return status;
}

const struct command cmd_cpuid = {
	.name = "cpuid",
	.summary = "Say what each kind of core is, here or in a capture",
	.arguments = "[options]",
	.example =
		"perfkit cpuid\nperfkit cpuid --sysroot /proc/cpuinfo\nperfkit cpuid --id 0x00000000410fd4f0",
	.options = options,
	.words = WORDS_NONE,
	.run = run_cpuid,
};
