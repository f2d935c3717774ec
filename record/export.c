/* The formats of one line for each result: Go's, and -f simple. */
#include "record/write.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

/* Go's fields end at any blank, and a name's parts at a slash. */
static char *go_word(char *text, const char *also_banned)
{
	for (char *c = text; *c; c++)
		if (*c <= ' ' || *c > '~' || strchr(also_banned, *c))
			*c = '_';
	return text;
}

/* Whether @value differs from the last one for @key, which starts as "". */
static bool go_changes(struct exporter *exporter, const char *key,
		       const char *value)
{
	void **last = map__place(&exporter->announced, key, strlen(key));
	const bool changes = strcmp(*last ?: "", value) != 0;

	*last = (void *)intern(value);
	return changes;
}

static void go_setting(struct exporter *exporter, const char *key,
		       const char *value, FILE *file)
{
	char *printable = text__ascii(value ? value : "");

	if (go_changes(exporter, key, printable))
		fprintf(file, "%s:%s%s\n", key, *printable ? " " : "",
			printable);
	free(printable);
}

/* "futex/wake" becomes "BenchmarkFutex/wake/threads=64". */
static char *go_name(const struct record *record)
{
	char *name = xasprintf("Benchmark%c%s",
			       toupper(*record->benchmark & 0x7f),
			       record->benchmark + 1);
	char *dash;

	if (record->workload > 1)
		text__append(&name, "/workload=%" PRId64, record->workload);
	fields__for_each(param, &record->params) {
		char *text = go_word(value__plain(param->value), "/");

		if (*text)
			text__append(&name, "/%s=%s", param->name, text);
		free(text);
	}
	/* A final "-8" would be read as GOMAXPROCS. */
	dash = strrchr(name, '-');
	if (dash && !dash[1 + strspn(dash + 1, "0123456789")])
		*dash = '_';
	return go_word(name, "");
}

/* Adds a figure to @line, declaring its unit ahead of the line if it is new. */
static void go_figure(struct exporter *exporter, char **line, const char *name,
		      const struct metric *metric, double value, FILE *file)
{
	const char *unit = metric->unit, *better = better__name(metric->better);
	char *full, *declaration;

	if (!*unit || isnan(value))
		return;
	full = go_word(name ? xasprintf("%s-%s", name, unit) :
			      xstrdup(strcmp(unit, "ns") ? unit : "ns/op"),
		       "");
	declaration = xasprintf("Unit %s", full);
	if (better && go_changes(exporter, declaration, "declared"))
		fprintf(file, "%s better=%s\n", declaration, better);
	text__append(line, " %.15g %s", value, full);
	free(declaration);
	free(full);
}

void export__go(struct exporter *exporter, const struct record *record,
		FILE *file)
{
	const struct metric *headline = record__metric(record, NULL);
	char *line;

	if (isnan(record__figure(record)))
		return;
	/* No kernel: benchstat compares only results whose settings agree. */
	go_setting(exporter, "goos", "linux", file);
	go_setting(exporter, "pkg", "perfkit", file);
	go_setting(exporter, "cpu",
		   machine__fact(&record->machine, MACHINE_CPU_NAME), file);
	go_setting(exporter, "label", record->label, file);

	line = go_name(record);
	text__append(&line, " %" PRId64, MAX(record->rounds, 1));
	go_figure(exporter, &line, NULL, headline, headline->value, file);
	for (int tail = PERCENTILE_99; tail <= PERCENTILE_999; tail++)
		go_figure(exporter, &line, percentile_names[tail], headline,
			  headline->percentiles[tail], file);
	array_for_each(metric, record->metrics, record->nr_metrics)
		if (metric != headline)
			go_figure(exporter, &line, metric->name, metric,
				  metric->value, file);
	fprintf(file, "%s\n", line);
	free(line);
}

void export__comparison_simple(const struct comparison *comparison, FILE *file)
{
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		char *params = fields__plain(&row->old.params);
		char *raw = xasprintf("%s %s %s %s %s",
				      verdict_names[row->verdict],
				      isnan(row->change) ?
					      "-" :
					      phrase("%+.2f", row->change).text,
				      row->old.benchmark, row->metric, params);
		char *line = text__printable(text__trim(raw));

		fprintf(file, "%s\n", line);
		free(line);
		free(raw);
		free(params);
	}
}

void exporter__exit(struct exporter *exporter)
{
	fields__exit(&exporter->param_columns);
	map__exit(&exporter->announced);
	*exporter = (struct exporter){ 0 };
}

/* Several rows get a frame each. Tools want whole numbers, so it is times 1000.
 */
void export__folded(const struct comparison *comparison, FILE *file)
{
	size_t nr = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows)
		nr += row->breakdown != NULL;
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const char *params =
			intern_take(fields__plain(&row->old.params));
		const char *root = nr > 1 ? intern_format("%s %s;",
							  row->old.benchmark,
							  params) :
					    "";

		for (size_t i = 0;
		     row->breakdown && i < row->breakdown->nr_stacks; i++) {
			const struct stack_change *stack =
				&row->breakdown->stacks[i];
			char *frames = without_secrets(text__printable(
				intern_format("%s%s", root, stack->frames)));

			fprintf(file, "%s %.0f %.0f\n", frames,
				fabs(1000 * stack->old),
				fabs(1000 * stack->new));
			free(frames);
		}
	}
}
