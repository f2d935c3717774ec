/*
 * CSV under one header. Users' text stays text: no cell can run as a formula
 * in a spreadsheet, or hold a control character other than a blank.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/json.h"
#include "record/write.h"
#include "util/number.h"

#define RECORD_HEADER                                                      \
	"benchmark,workload,label,time,invocation,status,kernel,cpu_name," \
	"params,metric,unit,better,value,min,p50,p90,p99,p999,max,"        \
	"from_cpu,to_cpu,pair,side"
#define COMPARISON_HEADER                                                \
	"benchmark,params,new_params,metric,unit,old_name,new_name,old," \
	"new,n_old,n_new,change,low,high,p,verdict,provisional"
#define SUMMARY_HEADER                                                   \
	"key,benchmark,workload,params,label,series,metric,unit,better," \
	"value,low,high,span,n,time,kernel,tags"
#define BLANKS "\t\r\n"

static void print_text(const char *text, FILE *file)
{
	/* What a spreadsheet would run as a formula, even after blanks. */
	const char first = text[strspn(text, " " BLANKS)];
	const bool formula = (first && strchr("=+-@", first)) ||
			     *text == '\t' || *text == '\r';
	const bool quoted = strpbrk(text, "\",;" BLANKS);
	char *escaped = text__escape_controls(text);

	fprintf(file, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
	for (const char *c = escaped; *c; c++) {
		if (*c == '"')
			fputc('"', file);
		fputc(*c, file);
	}
	fputs(quoted ? "\"" : "", file);
	free(escaped);
}

/* Each of these prints a cell after the first, and so starts with a comma. */

static void add_value(struct value value, FILE *file)
{
	char *text = value__plain(value);

	fputc(',', file);
	if (isnan(value__number(value)))
		print_text(text, file);
	else
		fputs(text, file);
	free(text);
}

static void add_text(const char *text, FILE *file)
{
	fputc(',', file);
	print_text(text ?: "", file);
}

static void add_number(double number, FILE *file)
{
	add_value(value__of_decimal(number), file);
}

static void add_params(const struct fields *params, FILE *file)
{
	char *text = fields__plain(params);

	add_text(text, file);
	free(text);
}

/* One that holds an object is spelt like the params themselves. */
static void add_param(struct value value, FILE *file)
{
	json_t *json = value.type == VALUE_NESTED ? json__value(value) : NULL;
	struct fields members = json__read_fields(json);

	if (json_is_object(json))
		add_params(&members, file);
	else
		add_value(value, file);
	fields__exit(&members);
	json_decref(json);
}

/*
 * A second header would break every reader, so only the first record's params
 * get columns. That covers a sweep; the "params" column covers the rest.
 */
static void print_header(struct exporter *exporter, const char *header,
			 const struct fields *params, FILE *file)
{
	if (exporter->has_header)
		return;
	exporter->has_header = true;
	exporter->param_columns = fields__without(params, NULL);
	fputs(header, file);
	fields__for_each(param, params)
		add_text(param->name, file);
	fputc('\n', file);
}

/* The CPUs are NAN unless @metric stands for one cell of a matrix. */
static void print_row(const struct exporter *exporter,
		      const struct record *record, const struct metric *metric,
		      double from_cpu, double to_cpu, FILE *file)
{
	const bool paired = record__is_paired(record);

	print_text(record->benchmark, file);
	add_number((double)record->workload, file);
	add_text(record->label, file);
	add_text(record->time_text, file);
	add_text(record->invocation, file);
	add_text(trial_status_names[record->status], file);
	add_text(machine__fact(&record->machine, MACHINE_KERNEL), file);
	add_text(machine__fact(&record->machine, MACHINE_CPU_NAME), file);
	add_params(&record->params, file);
	add_text(metric->name, file);
	add_text(metric->unit, file);
	add_text(better__name(metric->better), file);
	add_number(metric->value, file);
	for (int i = 0; i < NR_PERCENTILES; i++)
		add_number(metric->percentiles[i], file);
	add_number(from_cpu, file);
	add_number(to_cpu, file);
	add_number(paired ? (double)record->pair.index : NAN, file);
	add_number(paired ? (double)record->pair.side : NAN, file);
	fields__for_each(column, &exporter->param_columns)
		add_param(fields__get(&record->params, column->name), file);
	fputc('\n', file);
}

static void print_matrix(const struct exporter *exporter,
			 const struct record *record,
			 const struct metric *metric, FILE *file)
{
	const struct matrix *matrix = &metric->matrix;
	const size_t nr = matrix->nr_cpus;
	struct metric cell = metric__empty(metric->name, metric->unit,
					   metric->better);

	for (size_t from = 0; from < nr; from++) {
		for (size_t to = 0; to < nr; to++) {
			cell.value = matrix->values[from * nr + to];
			if (!isnan(cell.value))
				print_row(exporter, record, &cell,
					  (double)matrix->cpus[from],
					  (double)matrix->cpus[to], file);
		}
	}
}

void export__csv(struct exporter *exporter, const struct record *record,
		 FILE *file)
{
	const struct metric none = metric__empty("", "", BETTER_NEITHER);

	if (record->profiled)
		return;
	print_header(exporter, RECORD_HEADER, &record->params, file);
	if (!record->nr_metrics)
		print_row(exporter, record, &none, NAN, NAN, file);
	array_for_each(metric, record->metrics, record->nr_metrics) {
		print_row(exporter, record, metric, NAN, NAN, file);
		print_matrix(exporter, record, metric, file);
	}
}

void export__comparison_csv(struct exporter *exporter,
			    const struct comparison *comparison, FILE *file)
{
	print_header(exporter, COMPARISON_HEADER, &(struct fields){ 0 }, file);
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		print_text(row->old.benchmark, file);
		add_params(&row->old.params, file);
		add_params(&row->new.params, file);
		add_text(row->metric, file);
		add_text(row->unit, file);
		add_text(row->old.name, file);
		add_text(row->new.name, file);
		add_number(row->old.median, file);
		add_number(row->new.median, file);
		add_number((double)row->old.nr, file);
		add_number((double)row->new.nr, file);
		add_number(row->change, file);
		add_number(row->low, file);
		add_number(row->high, file);
		add_number(row->p, file);
		add_text(verdict_names[row->verdict], file);
		add_value(value__of_flag(row->provisional), file);
		fputc('\n', file);
	}
}

void export__summary_csv(struct exporter *exporter,
			 const struct series_summary *summary, FILE *file)
{
	const struct series *series = &summary->series;
	const struct origin *newest = &summary->newest;
	const struct fields none = { 0 };

	print_header(exporter, SUMMARY_HEADER, &none, file);
	print_text(series__key(series), file);
	add_text(series->benchmark, file);
	add_number((double)series->workload, file);
	add_params(series->params, file);
	add_text(series->label, file);
	add_text(summary->side, file);
	add_text(series->metric, file);
	add_text(series->unit, file);
	add_text(better__name(series->better), file);
	add_number(round_figure(summary->value), file);
	add_number(summary->low, file);
	add_number(summary->high, file);
	add_text(summary->span, file);
	add_number((double)summary->nr, file);
	add_text(newest->time ? format_time(newest->time).text : NULL, file);
	add_text(newest->kernel, file);
	add_params(newest->tags ?: &none, file);
	fputc('\n', file);
}
