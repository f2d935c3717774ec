/* `perfkit cacheline`: an unknown answer is never assumed, and fails. */
#include <errno.h>

#include "bench/cache/cache.h"
#include "builtin/builtin.h"
#include "cli/subject.h"
#include "record/hardware.h"
#include "ui/document.h"
#include "ui/views/views.h"
#include "util/signals.h"

struct cacheline_command {
	struct subject subject;
	bool padding, measure;
	int format;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, NULL };

static const struct pk_option options[] = {
	OPT_SUBJECT(struct cacheline_command),
	{ PK_FLAG(0, "padding", struct cacheline_command, padding),
	  .help = "print only an alignment that avoids false sharing" },
	{ PK_FLAG(0, "measure", struct cacheline_command, measure),
	  .help = "time two cores to find how far apart their data must be" },
	OPT_FORMAT(struct cacheline_command, format, formats),
	{ 0 },
};

static void explain_unknown(const struct system *system)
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
}

static int measure(struct cacheline_record *record, const struct cpuset *chosen)
{
	struct cpuset cpus;

	if (cpuset__get_affinity(&cpus))
		return fail_errno(errno, "cannot read the affinity");
	cpuset__and(&cpus, chosen);
	record->is_measured = true;
	return signals__catch() ?
		       -1 :
		       false_sharing__measure(&record->measured, &cpus);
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

/* The one number asked for, or 0. */
static int answer_of(const struct cacheline_command *command,
		     const struct cacheline_record *record)
{
	if (command->measure)
		return record->measured.distance;
	return command->padding ? record->padding.bytes :
				  caches__line_size(&record->caches);
}

static int report(const struct cacheline_command *command,
		  struct cacheline_record *record)
{
	const struct subject *subject = &command->subject;
	struct document document = { 0 };
	int answer;

	if (cacheline_record__describe(record, subject->system,
				       &subject->cpus) ||
	    (command->measure && measure(record, &subject->cpus)))
		return STATUS_FAILED;
	answer = answer_of(command, record);

	if (command->format == FORMAT_JSON) {
		cacheline_record__print(record, stdout);
	} else if (command->format == FORMAT_DEFAULT && !command->padding) {
		view__cacheline(&document, record);
		term__draw(&document, stdout);
		document__exit(&document);
	} else if (answer) {
		printf("%d\n", answer);
		if (command->padding)
			warning("%s", record->padding.reason);
	}

	if (answer)
		subject__warn(subject);
	else if (command->measure)
		complain(0, "the measurement is inconclusive: %s",
			 record->measured.reason);
	else
		explain_unknown(subject->system);
	return answer ? STATUS_OK : STATUS_FAILED;
}

static int run_cacheline(int argc, char **argv)
{
	struct cacheline_command command = { 0 };
	struct cacheline_record record = { 0 };
	int status = command__parse(&cmd_cacheline, argc, argv, &command, NULL);

	if (status == STATUS_PROCEED)
		status = check_usage(&command);
	if (status == STATUS_PROCEED)
		status = subject__open(&command.subject);
	if (status == STATUS_PROCEED)
		status = report(&command, &record);
	cacheline_record__exit(&record);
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
	.words = WORDS_NONE,
	.run = run_cacheline,
};
