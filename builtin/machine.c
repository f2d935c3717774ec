/* `perfkit machine`: is this machine fit to measure on? It changes nothing. */
#include <errno.h>

#include "builtin/builtin.h"
#include "cli/subject.h"
#include "harness/noise.h"
#include "record/survey.h"
#include "record/write.h"
#include "ui/document.h"
#include "ui/views/views.h"

struct machine_command {
	struct subject subject;
	const char *output, *label;
	int format;
};

enum {
	FORMAT_MARKDOWN = NR_BASIC_FORMATS
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, "markdown", NULL };

static const struct pk_option options[] = {
	{ OPT_CPUS(0, "cpus", struct machine_command, subject.cpus),
	  .help = "CPUs to measure and advise on (default: the inherited ones)" },
	{ PK_STRING(0, "sysroot", struct machine_command, subject.sysroot),
	  .value_name = "PATH",
	  .help = "read a folder with proc/ and sys/, and measure nothing" },
	{ PK_STRING('o', "output", struct machine_command, output),
	  .value_name = "FILE", .help = "append the record to FILE" },
	{ PK_STRING(0, "label", struct machine_command, label),
	  .help = "a name to store in the record" },
	OPT_FORMAT(struct machine_command, format, formats),
	{ 0 },
};

static int open_subject(struct subject *subject)
{
	if (!subject->sysroot && cpuset__empty(&subject->cpus) &&
	    cpuset__get_affinity(&subject->cpus)) {
		complain(errno, "cannot read the affinity");
		return STATUS_FAILED;
	}
	return subject__open(subject);
}

static int fill_survey(struct survey *survey, const struct subject *subject)
{
	if (survey__describe(survey, subject->system, &subject->cpus) ||
	    (!subject->sysroot &&
	     survey_noise__measure(&survey->noise, &subject->cpus)))
		return -1;
	survey__advise(survey);
	return 0;
}

static void print(const struct record *record, int format)
{
	const struct survey *survey = record->survey;
	struct document document = { 0 };

	view__survey(&document, survey, "Machine");
	if (format == FORMAT_JSON)
		record__print(record, stdout);
	else if (format == FORMAT_MARKDOWN)
		markdown__draw(&document, stdout);
	else if (format == FORMAT_DEFAULT)
		term__draw(&document, stdout);
	else
		array_for_each(advice, survey->advice, survey->nr_advice)
			printf("%s\n", advice->code);
	document__exit(&document);
}

static int report(const struct machine_command *command)
{
	struct record *record = record__new();
	struct store store = { 0 };
	bool failed;

	record->kind = RECORD_MACHINE;
	record->label = intern(command->label);
	record->survey = xcalloc(1, sizeof(*record->survey));
	failed = (command->output && store__open(&store, command->output)) ||
		 fill_survey(record->survey, &command->subject);
	if (!failed) {
		print(record, command->format);
		subject__warn(&command->subject);
		failed = store__append(&store, record);
	}
	record__delete(record);
	return store__close(&store) || failed ? STATUS_FAILED : STATUS_OK;
}

static int run_machine(int argc, char **argv)
{
	struct machine_command command = { 0 };
	int status = command__parse(&cmd_machine, argc, argv, &command, NULL);

	if (status == STATUS_PROCEED)
		status = open_subject(&command.subject);
	if (status == STATUS_PROCEED)
		status = report(&command);
	subject__close(&command.subject);
	return status;
}

const struct command cmd_machine = {
	.name = "machine",
	.summary = "Describe this machine, and say if it is fit to measure on",
	.arguments = "[options]",
	.example = "perfkit machine",
	.options = options,
	.words = WORDS_NONE,
	.run = run_machine,
};
