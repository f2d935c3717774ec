#include <inttypes.h>

#include "builtin/subject.h"
#include "results/hardware.h"
#include "ui/hardware.h"

struct cacheline_command {
	struct subject subject;
	bool padding;
	int format;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, NULL };

static const struct opt options[] = {
	OPT_SUBJECT(struct cacheline_command),
	{ OPT_FLAG(0, "padding", struct cacheline_command, padding),
	  .help = "print only an alignment that avoids false sharing" },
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
	return answer ? STATUS_OK : explain_unknown(command->subject.system);
}

static int report(struct cacheline_command *command)
{
	struct subject *subject = &command->subject;
	json_t *record = cacheline_record__new(subject->system, &subject->cpus);
	int status;

	if (!record)
		return STATUS_FAILED;
	status = render(command, record);
	json_decref(record);
	return status;
}

static int run_cacheline(int argc, char **argv)
{
	struct cacheline_command command = { 0 };
	int status = command__parse(&cmd_cacheline, argc, argv, &command, NULL);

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
	.example = "perfkit cacheline\nperfkit cacheline --padding",
	.options = options,
	.run = run_cacheline,
};
