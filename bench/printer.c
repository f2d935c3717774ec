/* The result lines that several benchmarks share. Scripts depend on them. */
#include "bench/printer.h"

#include <stdarg.h>

#include "ui/term/term.h"
#include "ui/units.h"

#define THREAD_ARRAYS "addresses"

int64_t printer__param(const struct printer *printer, const char *name)
{
	const struct value value = fields__get(&printer->record->params, name);

	return value.type == VALUE_INTEGER ? value.integer : 0;
}

bool printer__flag(const struct printer *printer, const char *name)
{
	return value__is_true(fields__get(&printer->record->params, name));
}

const char *printer__choice(const struct printer *printer, const char *name)
{
	return value__text(fields__get(&printer->record->params, name));
}

struct value printer__detail(const struct printer *printer, const char *name)
{
	return fields__get(&printer->record->detail.others, name);
}

int64_t printer__planned_seconds(const struct printer *printer)
{
	return howmany(printer->record->detail.runtime, NSEC_PER_SEC);
}

/* A trial overshoots a little, which must not round up to another second. */
static int64_t total_seconds(const struct printer *printer)
{
	const struct detail *detail = &printer->record->detail;

	if (detail->measured >= detail->runtime &&
	    detail->measured < detail->runtime + NSEC_PER_SEC / 2)
		return printer__planned_seconds(printer);
	return howmany(detail->measured, NSEC_PER_SEC);
}

double printer__error(const struct printer *printer)
{
	const struct stats runs = numbers__stats(&printer->headline->runs);

	return stats__relative_error(&runs);
}

void detail_percent(struct pk_trial *trial, const char *name, double percent)
{
	fields__set(&trial__record(trial)->detail.others, name,
		    value__of_decimal(round_figure(percent)));
}

void detail_address(struct pk_trial *trial, const char *name,
		    const volatile void *address)
{
	pk_detail_text(trial, name,
		       phrase("0x%" PRIxPTR, (uintptr_t)address).text);
}

void detail_thread_arrays(struct pk_trial *trial, const void *items, int64_t nr,
			  size_t size)
{
	struct fields *details = &trial__record(trial)->detail.others;

	for (int i = 0; i < pk_threads(trial); i++) {
		const uintptr_t first = (uintptr_t)items + i * nr * size;
		const uintptr_t last = first + (nr - 1) * size;
		const struct phrase text =
			nr == 1 ? phrase("0x%" PRIxPTR, first) :
				  phrase("0x%" PRIxPTR " ... 0x%" PRIxPTR,
					 first, last);

		fields__add(details, THREAD_ARRAYS, value__of_text(text.text))
			->listed = true;
	}
}

const char *printer__thread_array(const struct printer *printer, size_t index)
{
	const struct field *list = fields__find(&printer->record->detail.others,
						THREAD_ARRAYS);

	return value__text(list[index].value);
}

void print_summary(const struct printer *printer, const char *format, ...)
{
	va_list args;

	fprintf(printer->out,
		"Run summary [PID %" PRId64 "]: ", printer->record->detail.pid);
	va_start(args, format);
	vfprintf(printer->out, format, args);
	va_end(args);
	fputs("\n\n", printer->out);
}

void print_headline(const struct printer *printer, const char *title)
{
	const struct metric *metric = printer->headline;

	print_notes(printer);
	fprintf(printer->out, "%s: ", title);
	term__print(printer->out, STYLE_BOLD, "%s",
		    units__figure(metric->value, metric->unit).text);
	fprintf(printer->out, " (+-%.2f%%)\n", printer__error(printer));
}

void print_runs(const struct printer *printer, const char *text,
		const struct metric *errors)
{
	const struct numbers *runs = &printer->headline->runs;

	for (size_t i = 0; !printer->silent && i < runs->nr; i++) {
		fprintf(printer->out, "[Run %zu]: %s in %.4f ms", i + 1, text,
			runs->items[i] / NSEC_PER_MSEC);
		if (errors)
			fprintf(printer->out, " (+-%.2f%%)",
				errors->runs.items[i]);
		fputc('\n', printer->out);
	}
}

void print_milliseconds(const struct printer *printer, const char *text,
			double error)
{
	print_notes(printer);
	fprintf(printer->out, "%s in %.4f ms (+-%.2f%%)\n", text,
		printer->headline->value / NSEC_PER_MSEC, error);
}

void print_average_rate(const struct printer *printer)
{
	const struct stats rates = numbers__stats(&printer->headline->threads);

	print_notes(printer);
	fprintf(printer->out,
		"%sAveraged %.0f operations/sec (+- %.2f%%), total secs = %" PRId64
		"\n",
		printer->silent ? "" : "\n", printer->headline->value,
		stats__relative_error(&rates), total_seconds(printer));
}

void print_total_time(const struct printer *printer, double ns, bool blank_line)
{
	print_notes(printer);
	if (printer->simple)
		fprintf(printer->out, "%.3f\n", ns / NSEC_PER_SEC);
	else
		fprintf(printer->out, "%s     Total time: %.3f [sec]\n",
			blank_line ? "\n" : "", ns / NSEC_PER_SEC);
}

void print_loops(const struct printer *printer, const char *what,
		 bool blank_line)
{
	const int64_t count = printer->record->detail.operations;
	const double time = (double)printer->record->detail.measured;

	if (!printer->simple)
		fprintf(printer->out, "# Executed %" PRId64 " %s\n", count,
			what);
	print_total_time(printer, time, blank_line);
	if (!printer->simple)
		fprintf(printer->out, "\n %14.6f usecs/op\n %14.0f ops/sec\n",
			printer->headline->value / NSEC_PER_USEC,
			(double)count * NSEC_PER_SEC / time);
}

void print_record(FILE *out, const struct benchmark *bench,
		  const struct record *record, bool simple, bool silent)
{
	const struct printer printer = {
		.out = out,
		.bench = bench,
		.record = record,
		.headline = record__metric(record, NULL),
		.simple = simple,
		.silent = silent,
	};

	if (record->status == TRIAL_SKIPPED && simple) {
		warning("skipped %s: %s", record->benchmark, record->reason);
	} else if (record->status == TRIAL_SKIPPED) {
		fprintf(out, "# Skipped: %s\n", record->reason);
	} else if (!printer.headline) {
		warning("interrupted before anything was measured");
	} else if (simple && !bench->in_perf) {
		print_notes(&printer);
		fprintf(out, "%.3f\n", printer.headline->value);
	} else if (bench->print) {
		bench->print(&printer);
	} else {
		print_headline(&printer, record->headline);
	}
}
