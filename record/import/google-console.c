/*
 * The table that Google Benchmark prints. Its rows are turned into those of the
 * JSON, so that the two mean the same and match each other.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/json-log.h"

#define BLANKS " \t"
#define HEADING_MAX 8192
#define NR_CELLS 5 /* the keys of a row without counters */

struct console {
	struct import *import;
	json_t *rows; /* of this run of the program */
	size_t first_line; /* the number of that run's first row */
	size_t last_line; /* of the last row, or the heading's rule */
	const char *columns; /* what the heading adds; NULL without a heading */
	bool after_heading;
};

/* "1.5k", "2m" or "26.5Gi", with any unit after it. NAN for other text. */
static double read_counter(const char *text, double thousand)
{
	static const char large[] = "kMGTPE", small[] = "munpfa";
	char *end;
	const double value = strtod(text, &end);
	const char *power = *end ? strchr(large, *end == 'K' ? 'k' : *end) :
				   NULL;
	const char *fraction = *end ? strchr(small, *end) : NULL;

	if (end == text)
		return NAN;
	if (power)
		return value * pow(end[1] == 'i' ? 1024 : thousand,
				   (double)(power - large + 1));
	return fraction ? value / pow(1000, (double)(fraction - small + 1)) :
			  value;
}

static void set_cell(json_t *row, const char *name, double value,
		     double precision)
{
	json__set(row, name, json_real(value));
	json__set(json_object_get(row, GOOGLE_PRECISIONS), name,
		  json_real(precision));
}

/* Older versions print G for Gi, and the oldest do so for items too. */
static void add_counter(json_t *row, const char *name, const char *text,
			bool oldest)
{
	const double value =
		read_counter(text, oldest || !strcmp(name, "bytes_per_second") ?
					   1024 :
					   1000);

	if (isfinite(value) && !json_object_get(row, name))
		set_cell(row, name, value, printed_precision(text));
}

/* As name=1.5k, or in the heading's columns. Any label comes last. */
static void read_counters(json_t *row, const char *text, const char *columns)
{
	char *words = xstrdup(text), *names = xstrdup(columns), *rest,
	     *next_name;
	const char *name = strtok_r(names, BLANKS, &next_name), *before = "";

	if (name && !strcmp(name, "UserCounters..."))
		name = NULL;
	for (char *word = strtok_r(words, BLANKS, &rest);
	     word && json_object_size(row) <= IMPORT_NAMES_MAX;
	     word = strtok_r(NULL, BLANKS, &rest)) {
		char *equals = strrchr(word, '=');

		if (name) {
			add_counter(row, name, word, false);
			name = strtok_r(NULL, BLANKS, &next_name);
		} else if (equals) {
			*equals = '\0';
			add_counter(row, word, equals + 1, false);
		} else if (strstr(word, "B/s")) {
			add_counter(row, "bytes_per_second", word, true);
		} else if (!strcmp(word, "items/s")) {
			add_counter(row, "items_per_second", before, true);
		}
		before = word;
	}
	free(names);
	free(words);
}

/* What follows the name: "12.5 ns 12.4 ns 56000000", or why there is none. */
static bool read_cells(json_t *row, const char *text, const char *columns)
{
	struct captures real, cpu;
	const char *rest;

	if ((rest = pattern__match(text, "ERROR OCCURRED: '", NULL)) ||
	    (rest = pattern__match(text, "SKIPPED: '", NULL))) {
		char *message = xstrndup(rest, MAX(strlen(rest), 1) - 1);

		json__set(row, *text == 'E' ? "error_occurred" : "skipped",
			  json_true());
		json__set(row, *text == 'E' ? "error_message" : "skip_message",
			  json__string(message));
		free(message);
		return true;
	}
	rest = pattern__match(text, "@ * ", &real);
	if (!rest || !time_unit_scale(real.word))
		return false;
	rest = pattern__match(rest, "@ * @", &cpu);
	if (!rest || !time_unit_scale(cpu.word) ||
	    (*rest && !isblank((unsigned char)*rest)))
		return false;
	json__set(row, GOOGLE_PRECISIONS, json_object());
	set_cell(row, "real_time", real.numbers[0] * time_unit_scale(real.word),
		 real.precisions[0]);
	set_cell(row, "cpu_time", cpu.numbers[0] * time_unit_scale(cpu.word),
		 cpu.precisions[0]);
	json__set(row, "iterations", json_real(cpu.numbers[1]));
	read_counters(row, rest, columns);
	return true;
}

/* NULL unless it is a row. A name may have blanks, as in BM_Map<int, int>. */
static json_t *read_row(const char *line, const char *columns)
{
	json_t *row = json_object();

	for (const char *end = line; *(end += strcspn(end, BLANKS));
	     end += strspn(end, BLANKS)) {
		if (read_cells(row, end + strspn(end, BLANKS), columns)) {
			char *name = xstrndup(line, (size_t)(end - line));

			json__set(row, "name", json__string(name));
			free(name);
			return row;
		}
	}
	json_decref(row);
	return NULL;
}

static bool are_alike(const json_t *a, const json_t *b, const char *key)
{
	return json_object_get(a, key) == json_object_get(b, key) ||
	       json_equal(json_object_get(a, key), json_object_get(b, key));
}

/*
 * Repetitions have one count of iterations, and are followed by their mean.
 * Rows of one name that have neither are different benchmarks.
 */
static void mark_rows(json_t *rows)
{
	const char *repeated = NULL;

	for (size_t i = json_array_size(rows); i-- > 1;) {
		json_t *row = json_array_get(rows, i);
		const char *name = json__get_text(row, "name");
		const char *before = json__get_text(json_array_get(rows, i - 1),
						    "name");

		if (name == intern_format("%s_mean", before))
			repeated = before;
		else if (name != repeated &&
			 !are_alike(row, json_array_get(rows, i - 1),
				    "iterations"))
			json__set(row, "repetition_index", json_integer(0));
		if (before != repeated)
			repeated = NULL;
	}
}

static void end_run(struct console *console)
{
	const size_t line = console->import->line;

	if (!json_array_size(console->rows))
		return;
	mark_rows(console->rows);
	console->import->line = console->first_line;
	import__google_rows(console->import, NULL, console->rows);
	console->import->line = line;
	json_array_clear(console->rows);
}

/* --benchmark_counters_tabular repeats it whenever the counters change. */
static void read_heading(struct console *console, const char *columns)
{
	if (!console->columns || !strcmp(columns, console->columns))
		end_run(console);
	console->columns = strnlen(columns, HEADING_MAX) < HEADING_MAX ?
				   columns :
				   "";
	console->after_heading = true;
	console->last_line = console->import->line + 1;
}

/* The rows of _cv, _BigO and _RMS have no time, and nothing that is needed. */
static bool looks_like_row(const struct console *console, const char *line)
{
	const struct import *import = console->import;

	return console->columns && !strstr(line, "_BigO ") &&
	       !strstr(line, " %") &&
	       (import__line_is_unfinished(import) ?
			import->line == console->last_line + 1 && *line :
			text__starts_with(line, "BM_") &&
				(strstr(line, " ns ") || strstr(line, " us ") ||
				 strstr(line, " ms ")));
}

static void read_line(struct console *console, const char *line)
{
	struct import *import = console->import;
	const size_t nr = json_array_size(console->rows);
	json_t *row = read_row(line, console->columns ?: "");

	if (!row) {
		if (looks_like_row(console, line))
			import__damage(
				import,
				"a row of Google Benchmark needs two times and a count");
		return;
	}
	/* Only a counter can be cut unseen, as its size follows its digits. */
	if (json_object_size(row) > NR_CELLS &&
	    strcmp(strrchr(line, '/') ?: "", "/s") != 0 &&
	    import__figure_is_cut(import, 0)) {
		json_decref(row);
		return;
	}
	/* Where nothing parts two runs, the first benchmark comes again. */
	if (are_alike(row, json_array_get(console->rows, 0), "name") &&
	    (console->after_heading ||
	     (!console->columns &&
	      !are_alike(row, json_array_get(console->rows, nr - 1), "name"))))
		end_run(console);
	if (!json_array_size(console->rows))
		console->first_line = import->line;
	json_array_append_new(console->rows, row);
	console->last_line = import->line;
	console->after_heading = false;
}

void import_google_console(struct import *import)
{
	struct console console = { .import = import, .rows = json_array() };
	const char *line, *columns;

	while ((line = import__next_line(import))) {
		if ((columns = pattern__match(line, GOOGLE_HEADING, NULL)))
			read_heading(&console, columns);
		else if (text__starts_with(line, "Run on ("))
			end_run(&console);
		else if (console.columns || text__starts_with(line, "BM_"))
			read_line(&console, line);
	}
	end_run(&console);
	json_decref(console.rows);
}
