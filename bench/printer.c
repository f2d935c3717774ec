#include "bench/printer.h"

#include <stdarg.h>

#include "ui/term/term.h"
#include "ui/units.h"
#include "util/clock.h"

struct stats stats_of(const json_t *numbers)
{
	struct stats stats = { 0 };

	for (size_t i = 0; i < json_array_size(numbers); i++)
		stats__add(&stats,
			   json_number_value(json_array_get(numbers, i)));
	return stats;
}

int64_t printer__param(const struct printer *printer, const char *name)
{
	return json__integer(printer->params, name);
}

int64_t printer__planned_seconds(const struct printer *printer)
{
	return howmany(json__integer(printer->detail, "runtime"), NSEC_PER_SEC);
}

/*
 * A whole run overshoots a little, which must not round up to another second.
 */
static int64_t total_seconds(const struct printer *printer)
{
	const int64_t measured = json__integer(printer->detail, "measured");
	const int64_t planned = json__integer(printer->detail, "runtime");

	if (measured >= planned && measured < planned + NSEC_PER_SEC / 2)
		return printer__planned_seconds(printer);
	return howmany(measured, NSEC_PER_SEC);
}

double printer__thread_rate(const struct printer *printer, size_t index)
{
	return json_number_value(json_array_get(
		json_object_get(printer->headline, "threads"), index));
}

const char *printer__thread_array(const struct printer *printer, size_t index)
{
	return json_string_value(json_array_get(
		json_object_get(printer->detail, "addresses"), index));
}

void print_summary(const struct printer *printer, const char *format, ...)
{
	va_list args;

	fprintf(printer->out, "Run summary [PID %" PRId64 "]: ",
		json__integer(printer->detail, "pid"));
	va_start(args, format);
	vfprintf(printer->out, format, args);
	va_end(args);
	fputs("\n\n", printer->out);
}

static double error_of_runs(const struct printer *printer)
{
	const struct stats runs =
		stats_of(json_object_get(printer->headline, "runs"));

	return stats__relative_error(&runs);
}

void print_headline(const struct printer *printer, const char *title)
{
	print_notes(printer);
	fprintf(printer->out, "%s: ", title);
	term__print(printer->out, STYLE_BOLD, "%s",
		    units__figure(json__number(printer->headline, "value"),
				  json__text(printer->headline, "unit"))
			    .text);
	fprintf(printer->out, " (+-%.2f%%)\n", error_of_runs(printer));
}

void print_runs(const struct printer *printer, const char *each,
		const char *all)
{
	const json_t *runs = json_object_get(printer->headline, "runs");
	const json_t *scatter = json_object_get(
		record__metric(printer->record, "scatter"), "runs");

	for (size_t i = 0; !printer->silent && i < json_array_size(runs); i++) {
		fprintf(printer->out, "[Run %zu]: %s in %.4f ms", i + 1, each,
			json_number_value(json_array_get(runs, i)) /
				NSEC_PER_MSEC);
		if (scatter)
			fprintf(printer->out, " (+-%.2f%%)",
				json_number_value(json_array_get(scatter, i)));
		fputc('\n', printer->out);
	}
	print_notes(printer);
	fprintf(printer->out, "%s in %.4f ms (+-%.2f%%)\n", all,
		json__number(printer->headline, "value") / NSEC_PER_MSEC,
		error_of_runs(printer));
}

void print_average_rate(const struct printer *printer)
{
	const struct stats rates =
		stats_of(json_object_get(printer->headline, "threads"));

	print_notes(printer);
	fprintf(printer->out,
		"%sAveraged %.0f operations/sec (+- %.2f%%), total secs = %" PRId64
		"\n",
		printer->silent ? "" : "\n", rates.mean,
		stats__relative_error(&rates), total_seconds(printer));
}

void print_total_time(const struct printer *printer, double ns)
{
	fprintf(printer->out,
		printer->simple ? "%.3f\n" : "     Total time: %.3f [sec]\n",
		ns / NSEC_PER_SEC);
}

void print_loops(const struct printer *printer, const char *what,
		 bool blank_line)
{
	const double count = json__number(printer->detail, "operations");
	const double time = json__number(printer->detail, "measured");

	if (!printer->simple)
		fprintf(printer->out, "# Executed %.0f %s\n", count, what);
	print_notes(printer);
	if (blank_line && !printer->simple)
		fputc('\n', printer->out);
	print_total_time(printer, time);
	if (!printer->simple)
		fprintf(printer->out, "\n %14.6f usecs/op\n %14.0f ops/sec\n",
			time / count / NSEC_PER_USEC,
			count * NSEC_PER_SEC / time);
}

void print_record(FILE *out, const struct benchmark *bench,
		  const json_t *record, bool simple, bool silent)
{
	const struct printer printer = {
		.out = out,
		.record = record,
		.params = json_object_get(record, "params"),
		.detail = json_object_get(record, "detail"),
		.headline = record__metric(record, NULL),
		.simple = simple,
		.silent = silent,
		.bench = bench,
	};

	if (record__has_status(record, "skipped")) {
		if (simple)
			warning("skipped %s: %s", bench->name,
				json__text(record, "reason"));
		else
			fprintf(out, "# Skipped: %s\n",
				json__text(record, "reason"));
	} else if (!printer.headline) {
		warning("interrupted before anything was measured");
	} else if (simple && !bench->in_perf) {
		print_notes(&printer);
		fprintf(out, "%.3f\n", json__number(printer.headline, "value"));
	} else if (bench->print) {
		bench->print(&printer);
	} else {
		print_headline(&printer, json__text(record, "headline"));
	}
}
