#include <errno.h>
#include <inttypes.h>

#include "bench/cache/false-sharing.h"
#include "builtin/subject.h"
#include "results/hardware.h"
#include "ui/hardware.h"
#include "util/signals.h"

struct cacheline_command {
	struct subject subject;
	bool padding, measure;
	int format;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, NULL };

static const struct opt options[] = {
	OPT_SUBJECT(struct cacheline_command),
	{ OPT_FLAG(0, "padding", struct cacheline_command, padding),
	  .help = "print only an alignment that avoids false sharing" },
	{ OPT_FLAG(0, "measure", struct cacheline_command, measure),
	  .help = "time two cores to find how far apart their data must be" },
	OPT_FORMAT(struct cacheline_command, format, formats),
	{ 0 },
};

static int explain_unknown(const struct system *system)
{
	static const char *const places[] = {
		[SYSTEM_LIVE] =
			"sysfs, the registers, sysconf or /proc/cpuinfo",
		[SYSTEM_CAPTURE] = "the capture's sysfs or cpuinfo",
		[SYSTEM_DUMP] = "the dump",
	};

	if (system->kind == SYSTEM_CAPTURE && system->root.is_empty)
		complain(
			0, "no cache line size in '%s': %s",
			system->cpuinfo_name,
			system->id_kind == ID_X86 ?
				"it lacks the line 'clflush size'" :
				"only x86 and s390 have it in cpuinfo, so capture sys/ too");
	else
		complain(0, "no cache line size in %s", places[system->kind]);
	return STATUS_FAILED;
}

static int render(const struct cacheline_command *command, const json_t *record)
{
	const int64_t answer = json__integer(record, command->padding ?
							     "padding" :
							     "line_size");

	if (command->format == FORMAT_JSON) {
		record__print(record, stdout);
	} else if (command->format == FORMAT_DEFAULT && !command->padding) {
		cacheline_text__print(record, stdout);
	} else if (answer) {
		printf("%" PRId64 "\n", answer);
		if (command->padding)
			warning("%s", json__text(record, "padding_reason"));
	}
	if (answer)
		subject__warn(&command->subject);
	return answer ? STATUS_OK : explain_unknown(command->subject.system);
}

static int render_measured(const struct cacheline_command *command,
			   const json_t *record)
{
	const json_t *measured = json_object_get(record, "measured");
	const int64_t distance = json__integer(measured, "false_sharing");

	if (command->format == FORMAT_JSON)
		record__print(record, stdout);
	else if (command->format == FORMAT_DEFAULT)
		cacheline_text__print(record, stdout);
	else if (distance)
		printf("%" PRId64 "\n", distance);
	if (distance)
		return STATUS_OK;
	complain(0, "the measurement is inconclusive: %s",
		 json__text(measured, "reason"));
	return STATUS_FAILED;
}

static int measure(const struct cacheline_command *command, json_t *record)
{
	struct cpuset cpus;
	json_t *measured;

	if (cpuset__get_affinity(&cpus))
		return fail_errno(errno, "cannot read the affinity");
	cpuset__and(&cpus, &command->subject.cpus);
	measured = signals__catch() ? NULL : false_sharing__measure(&cpus);
	json__set(record, "measured", measured);
	return measured ? 0 : -1;
}

static int check_usage(const struct cacheline_command *command)
{
	const struct subject *subject = &command->subject;

	if (!command->measure ||
	    !(subject->sysroot || subject->dump || command->padding))
		return STATUS_PROCEED;
	complain(0, "--measure times this machine, so it cannot go with --%s",
		 subject->sysroot ? "sysroot" :
		 subject->dump	  ? "dump" :
				    "padding");
	return STATUS_USAGE;
}

static int report(struct cacheline_command *command)
{
	struct subject *subject = &command->subject;
	json_t *record = cacheline_record__new(subject->system, &subject->cpus);
	int status;

	if (!record)
		return STATUS_FAILED;
	if (!command->measure)
		status = render(command, record);
	else
		status = measure(command, record) ?
				 STATUS_FAILED :
				 render_measured(command, record);
	json_decref(record);
	return status;
}

static int run_cacheline(int argc, char **argv)
{
	struct cacheline_command command = { 0 };
	int status = command__parse(&cmd_cacheline, argc, argv, &command, NULL);

	if (status == STATUS_PROCEED)
		status = check_usage(&command);
	if (status == STATUS_PROCEED)
		status = subject__open(&command.subject);
	if (status == STATUS_PROCEED)
		status = report(&command);
	subject__close(&command.subject);
	return status;
}

const struct command cmd_cacheline = {
	.name = "cacheline",
	.summary =
		"Give the cache line size, its sources and every kind of cache",
	.arguments = "[options]",
	.example =
		"perfkit cacheline\nperfkit cacheline --padding\nperfkit cacheline --measure",
	.options = options,
	.run = run_cacheline,
};
