#include <stdlib.h>
#include <string.h>

#include "arch/gaps.h"
#include "arch/mapfile.h"
#include "builtin/subject.h"
#include "results/hardware.h"
#include "results/machine.h"
#include "ui/hardware.h"

struct cpuid_command {
	struct subject subject;
	const char *id, *match, *mapfile;
	int format;

	struct id_pattern pattern;
	struct core_types cores;
	json_t *record;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, NULL };

static const struct opt options[] = {
	OPT_SUBJECT(struct cpuid_command),
	{ OPT_STRING(0, "id", struct cpuid_command, id), .value_name = "ID",
	  .help = "decode this id, with no hardware" },
	{ OPT_STRING(0, "match", struct cpuid_command, match),
	  .value_name = "PATTERN",
	  .help = "exit with 0 if a CPU matches this MIDR or x86 regular expression, else 3" },
	{ OPT_STRING(0, "mapfile", struct cpuid_command, mapfile),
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
	core_types__assume(&command->cores, &id, source,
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
	if (core_types__detect(&command->cores, subject->system,
			       &subject->system->online))
		return STATUS_FAILED;
	core_types__narrow(&command->cores, &subject->cpus);
	if ((wants_all &&
	     core_types__add_unnumbered(&command->cores, subject->system)) ||
	    gaps__check(&command->cores, subject->system, &subject->cpus))
		return STATUS_FAILED;
	subject__warn(subject);
	gaps__warn(&command->cores, subject->system, &subject->cpus);
	return STATUS_PROCEED;
}

static json_t *core_entry(const struct cpuid_command *command, size_t index)
{
	return json_array_get(json_object_get(command->record, "cores"), index);
}

static bool apply_pattern(struct cpuid_command *command)
{
	bool any = false;

	for (size_t i = 0; i < command->cores.nr; i++) {
		const bool matches = id_pattern__matches(
			&command->pattern, &command->cores.types[i].core.id);

		json__set(core_entry(command, i), "match",
			  json_boolean(matches));
		any |= matches;
	}
	return any;
}

static int apply_mapfile(struct cpuid_command *command)
{
	struct mapfile_query queries[MAX_CORE_TYPES] = { 0 };
	struct lines lines;
	bool any = false;
	int error;

	if (lines__open(&lines, command->mapfile, MAPFILE_MAX_LINE,
			MAPFILE_MAX_SIZE))
		return STATUS_FAILED;
	for (size_t i = 0; i < command->cores.nr; i++)
		queries[i].id = &command->cores.types[i].core.id;
	error = mapfile__look_up(&lines, queries, command->cores.nr);
	lines__close(&lines);

	for (size_t i = 0; i < command->cores.nr; i++) {
		json__set(core_entry(command, i), "mapfile",
			  json_pack("[o*]", json__ascii(queries[i].filename)));
		any |= queries[i].filename != NULL;
		free(queries[i].filename);
	}
	if (error)
		return STATUS_FAILED;
	return any ? STATUS_OK : STATUS_NO;
}

static void print_simple(const struct cpuid_command *command)
{
	for (size_t i = 0; i < command->cores.nr; i++) {
		const json_t *core = core_entry(command, i);
		const json_t *files = json_object_get(core, "mapfile");
		const char *text =
			files ? json_string_value(json_array_get(files, 0)) :
				json__text(core, "id");

		puts(text ? text : "-");
	}
}

static int report(struct cpuid_command *command)
{
	int status = STATUS_OK;

	command->record = cpuid_record__new(command->subject.system,
					    &command->cores);
	if (!command->record)
		return STATUS_FAILED;
	if (command->mapfile)
		status = apply_mapfile(command);
	if (status == STATUS_FAILED)
		return status;
	if (command->match && !apply_pattern(command))
		status = STATUS_NO;

	if (command->format == FORMAT_JSON)
		record__print(command->record, stdout);
	else if (command->format == FORMAT_SIMPLE)
		print_simple(command);
	else
		cpuid_text__print(command->record, stdout);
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
	json_decref(command.record);
	core_types__exit(&command.cores);
	id_pattern__exit(&command.pattern);
	subject__close(&command.subject);
	return status;
}

const struct command cmd_cpuid = {
	.name = "cpuid",
	.summary = "Say what each kind of core is, here or in a capture",
	.arguments = "[options]",
	.example = "perfkit cpuid\nperfkit cpuid --id 0x00000000410fd4f0",
	.options = options,
	.run = run_cpuid,
};
