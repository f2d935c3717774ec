/*
 * Results for a commit message, whose reader may never have heard of perfkit:
 * the machine, the sides, the tables, the evidence, and how to repeat it.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/counts.h"
#include "analysis/drift.h"
#include "ui/views/internal.h"
#include "util/cpuset.h"

/* A list in the paragraph names no more than this. */
#define LISTED_MAX 8
/* With several rows, each names at most this many counters that moved. */
#define MOVED_MAX 2

/* Names, each once, for a sentence. Zero is empty. */
struct list {
	const char *items[LISTED_MAX];
	size_t nr;
	bool more;
};

static void list__add(struct list *list, const char *name)
{
	array_for_each(item, list->items, list->nr)
		if (!strcmp(*item, name))
			return;
	if (list->nr < LISTED_MAX)
		list->items[list->nr++] = name;
	else
		list->more = true;
}

/* Adds @lead and the names to @text, as a sentence, if there are any. */
static void list__tell(const struct list *list, char **text, const char *lead)
{
	for (size_t i = 0; i < list->nr; i++)
		text__append(text, "%s%s", i ? ", " : lead, list->items[i]);
	if (list->nr)
		text__append(text, "%s.", list->more ? " and more" : "");
}

/* A name from the records, such as "cpu_user", as words. */
static const char *words_of(const char *name)
{
	char *text = xstrdup(name);

	for (char *c = text; (c = strchr(c, '_'));)
		*c = ' ';
	return intern_take(text);
}

static int count_cpus(const struct fields *machine, enum machine_fact fact)
{
	struct cpuset cpus;

	return cpuset__parse(&cpus, machine__fact(machine, fact) ?: "") ?
		       cpuset__count(&cpus) :
		       0;
}

/* "AMD EPYC (KVM virtual machine), 1 of 2 CPUs"; "" if nothing is known. */
static const char *host_text(const struct fields *machine)
{
	const char *hypervisor = machine__fact(machine, MACHINE_HYPERVISOR);
	const char *cpu = machine__fact(machine, MACHINE_CPU_NAME) ?:
				  machine__fact(machine, MACHINE_CPUID);
	const int used = count_cpus(machine, MACHINE_CPUS);
	const int online = count_cpus(machine, MACHINE_ONLINE);
	char *text;

	if (!cpu && !hypervisor && !used)
		return intern("");
	text = xstrdup(cpu ?: "an unknown CPU");
	if (hypervisor && !strcmp(hypervisor, "unknown"))
		text__append(&text, " (virtual machine)");
	else if (hypervisor)
		text__append(&text, " (%s virtual machine)", hypervisor);
	if (used && used < online)
		text__append(&text, ", %d of %d CPUs", used, online);
	else if (used)
		text__append(&text, ", %d CPU%s", used, plural(used));
	return intern_take(text);
}

/* What @text_of gives for every side; "" if they differ. */
static const char *shared_text(
	const struct side_summary *sides, size_t nr,
	const char *(*text_of)(const struct fields *machine))
{
	array_for_each(side, sides, nr)
		if (text_of(&side->machine) != text_of(&sides->machine))
			return "";
	return nr ? text_of(&sides->machine) : "";
}

static void add_machine(struct document *document,
			const struct side_summary *sides, size_t nr)
{
	const char *system = shared_text(sides, nr, system_text);
	const char *accel = nr ? sides->guest.accel : NULL;
	const char *host = accel && !strcmp(accel, ACCEL_ICOUNT) ?
				   "an emulated virtual machine" :
				   shared_text(sides, nr, host_text);

	if (*system || *host)
		document__add_text(document, ELEMENT_FACT, "%s%s%s%s.",
				   text__starts_with(system, "from ") ?
					   "Results " :
					   "",
				   *system ? system : "Measured",
				   *host ? " on " : "", host);
}

/* A command too long for its line is left to the command that repeats it. */
static const char *command_text(const struct side_summary *sides, size_t index,
				const char *title)
{
	const char *command = sides[index].command, *rest;

	if (strlen(title) + strlen(": ") + strlen(command) <= COMMIT_COLUMNS)
		return command;
	rest = index && sides->command &&
			       text__starts_with(command, sides->command) ?
		       command + strlen(sides->command) :
		       NULL;
	if (rest && *rest == ' ')
		return intern_format("the first command, with%s", rest);
	/* With --sides, one command stands for several sides. */
	return *sides[index].command_lines &&
			       !strstr(*sides[index].command_lines,
				       " --sides") ?
		       intern_format("command %zu below", index + 1) :
		       command;
}

static bool share_command(const struct side_summary *sides, size_t nr)
{
	array_for_each(side, sides, nr)
		if (!side->command || side->command != sides->command)
			return false;
	return nr > 0;
}

static void add_sides(struct document *document,
		      const struct side_summary *sides, size_t nr,
		      const struct names *titles)
{
	const bool one_system = *shared_text(sides, nr, system_text);
	const bool one_host = *shared_text(sides, nr, host_text);
	const bool one_command = share_command(sides, nr);

	if (one_command)
		document__add_text(document, ELEMENT_FACT, "%s: %s",
				   nr > 1 ? "Each side runs" : "Command",
				   sides->command);
	for (size_t i = 0; i < nr; i++) {
		const struct side_summary *side = &sides[i];
		const char *title = titles ? titles->items[i] : side->name;
		char *text = NULL;

		if (!one_system)
			text__append(&text, ", %s",
				     system_text(&side->machine));
		if (side->guest.accel)
			text__append(&text, "%s", guest_text(&side->guest));
		if (!one_host && *host_text(&side->machine))
			text__append(&text, ", on %s",
				     host_text(&side->machine));
		if (side->name && !strstr(side->name, title))
			text__append(&text, ", %s", side->name);
		if (side->command && !one_command)
			text__append(&text, ", %s",
				     command_text(sides, i, title));
		if (text)
			document__add_text(document, ELEMENT_FACT, "%s:%s",
					   title, text + 1);
		free(text);
	}
}

static bool is_on_sides_lines(const char *fact)
{
	static const enum machine_fact facts[] = { MACHINE_KERNEL,
						   MACHINE_CPU_NAME,
						   MACHINE_HYPERVISOR };

	array_for_each(shown, facts, ARRAY_SIZE(facts))
		if (!strcmp(fact, machine_fact_names[*shown]))
			return true;
	return false;
}

static void tell_machines(char **text, const struct side_summary *sides,
			  size_t nr)
{
	struct list facts = { 0 }, codes = { 0 };
	struct fields differing = { 0 };

	if (guests_note(sides, nr))
		text__append(text, " %s", guests_note(sides, nr));
	array_for_each(side, sides, nr)
		fields__add_differing(&differing, &sides->machine,
				      &side->machine);
	fields__for_each(fact, &differing)
		if (!is_on_sides_lines(fact->name) &&
		    (*shared_text(sides, nr, system_text) ||
		     strcmp(fact->name,
			    machine_fact_names[MACHINE_KERNEL_BUILD]) != 0))
			list__add(&facts, words_of(fact->name));
	list__tell(&facts, text, " The machines differ in: ");
	fields__exit(&differing);
	array_for_each(side, sides, nr) {
		array_for_each(entry, side->warnings.items, side->warnings.nr) {
			const size_t nr_told = codes.nr;

			list__add(&codes, entry->code);
			/* The advice after a semicolon is left out. */
			if (codes.nr > nr_told)
				text__append(text, " Warning: %.*s.",
					     (int)strcspn(entry->text, ";"),
					     entry->text);
		}
	}
}

static const char *observations_text(const struct comparison *comparison,
				     const struct verdict_counts *counts)
{
	const size_t nr_rows = comparison->nr_rows;

	if (counts->bases[BASIS_PAIRS] == nr_rows && comparison->nr_sides &&
	    comparison->sides->guest.accel)
		return "boot";
	if (counts->bases[BASIS_PAIRS] == nr_rows)
		return "interleaved measurement";
	if (counts->bases[BASIS_BOOTS] == nr_rows)
		return "boot";
	if (counts->bases[BASIS_INVOCATIONS] == nr_rows)
		return "separate run";
	return "measurement";
}

static void tell_evidence(char **text, const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	bool paired = false, unpaired = false, by_chance = false;
	size_t least = SIZE_MAX, most = 0, nr_means = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		least = MIN(least, MIN(row->old.nr, row->new.nr));
		most = MAX(most, MAX(row->old.nr, row->new.nr));
		by_chance |= row->verdict == VERDICT_UNSURE &&
			     (row->low > 0 || row->high < 0) &&
			     row->p >= comparison__level(comparison) &&
			     comparison->nr_rows > 1;
		nr_means += row->by_totals;
		paired |= row__medians_disagree(row) &&
			  row->basis == BASIS_PAIRS;
		unpaired |= row__medians_disagree(row) &&
			    row->basis != BASIS_PAIRS;
	}
	if (most == 1)
		text__append(text, " One measurement of each side.");
	else
		text__append(
			text, " %s of %zu%s %s%s of each side.",
			nr_means == comparison->nr_rows ? "Means" : "Medians",
			least, most > least ? phrase(" to %zu", most).text : "",
			observations_text(comparison, &counts), plural(most));
	if (nr_means && nr_means < comparison->nr_rows)
		text__append(
			text,
			" Rare or late costs matter in %zu row%s, so the figures there are means.",
			nr_means, plural(nr_means));
	if (paired || unpaired)
		text__append(text,
			     " The change is taken %s, not from the medians.",
			     unpaired ? "from all the measurements" :
					"pair by pair");
	if (comparison->nr_sides > 2)
		text__append(
			text,
			" Sides are numbered by rank; those too close to tell apart share one.");
	if (!isnan(comparison->threshold) &&
	    (counts.verdicts[VERDICT_SAME] || counts.verdicts[VERDICT_UNSURE]))
		text__append(text, " A change under %g%% counts as none.",
			     comparison->threshold);
	if (counts.verdicts[VERDICT_SAME] && !comparison->nr_runs &&
	    comparison->longest_life)
		text__append(
			text,
			" No process ran for over %s, so a later cost would not show.",
			units__figure((double)comparison->longest_life, "ns")
				.text);
	if (counts.verdicts[VERDICT_UNSURE])
		text__append(text, " \"unsure\" means that %s.",
			     counts.too_few ?
				     "there are too few measurements to tell" :
				     "a change is neither shown nor ruled out");
	if (by_chance)
		text__append(
			text,
			" Among so many rows, an interval can miss 0 by chance.");
	if (counts.nr_provisional)
		text__append(
			text,
			" *Provisional: the sides ran at different times, so the machine may have drifted.");
}

/* What a side ran in place of the baseline's work, if no command shows it. */
static void tell_differences(char **text, const struct comparison *comparison,
			     const struct names *titles)
{
	struct list differences = { 0 };

	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (*row__difference_text(row) &&
		    !(comparison->nr_sides && comparison->sides->command) &&
		    (titles->nr > 2 ||
		     row->new.benchmark != row->old.benchmark))
			list__add(&differences,
				  intern_format("%s runs %s",
						row__side_title(row, titles),
						row__difference_text(row)));
	list__tell(&differences, text, " Here ");
}

static const char *moved_text(double change)
{
	return isfinite(change) ?
		       intern_format("%s%%", units__change(change).text) :
		       intern("up from 0");
}

/* Each changed row's largest movers, with their range over all such rows. */
static void tell_moved(char **text, const struct comparison *comparison)
{
	const size_t nr_each = comparison->nr_rows > 1 ? MOVED_MAX : LISTED_MAX;
	double least[NR_COUNTERS], most[NR_COUNTERS];
	struct list counters = { 0 };

	for (int i = 0; i < NR_COUNTERS; i++)
		least[i] = most[i] = NAN;
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		array_for_each(moved, row->moved, MIN(row->nr_moved, nr_each)) {
			const double change = moved__change(moved);

			if (moved->minor || !row__has_changed(row))
				continue;
			least[moved->counter] = fmin(least[moved->counter],
						     change);
			most[moved->counter] = fmax(most[moved->counter],
						    change);
		}
	}
	for (int i = 0; i < NR_COUNTERS; i++) {
		const char *from = moved_text(least[i]),
			   *to = moved_text(most[i]);

		if (!isnan(least[i]))
			list__add(&counters,
				  intern_format("%s %s%s%s",
						words_of(counter_kinds[i].name),
						from, from == to ? "" : " to ",
						from == to ? "" : to));
	}
	list__tell(&counters, text, " Counters that changed too: ");
}

static void tell_drift(char **text, const struct comparison *comparison,
		       const struct names *titles)
{
	size_t nr = 0;

	for (size_t i = 1; i < comparison->nr_sides; i++) {
		const double change = comparison->sides[i].reference_change;

		if (!comparison->interleaved && fabs(change) >= NOTABLE_DRIFT)
			text__append(
				text,
				" The machine itself ran %s for %s (a fixed loop: %+.1f%%).",
				change > 0 ? "slower" : "faster",
				titles->items[i], change);
	}
	array_for_each(row, comparison->rows, comparison->nr_rows)
		nr += row->is_adjusted;
	if (nr)
		text__append(
			text,
			" Adjusted for the machine's speed in %zu of %zu row%s.",
			nr, comparison->nr_rows, plural(comparison->nr_rows));
}

/* Returns allocated sentences, each after a blank; NULL if there are none. */
static char *notes_of(const struct comparison *comparison,
		      const struct names *titles)
{
	char *text = NULL;

	if (comparison->nr_rows)
		tell_evidence(&text, comparison);
	tell_differences(&text, comparison, titles);
	tell_moved(&text, comparison);
	if (comparison->limit_reached)
		text__append(&text, " Measuring stopped at its time limit.");
	if (comparison->interrupted)
		text__append(&text, " Measuring was interrupted.");
	if (comparison->nr_unmatched)
		text__append(&text, " %zu result%s could not be compared.",
			     comparison->nr_unmatched,
			     plural(comparison->nr_unmatched));
	tell_drift(&text, comparison, titles);
	tell_machines(&text, comparison->sides, comparison->nr_sides);
	return text;
}

/* It has been broken into lines where a shell allows, so it is not wrapped. */
static void add_command_line(struct document *document, struct map *shown,
			     const char *command_line)
{
	void **place = map__place(shown, &command_line, sizeof(command_line));

	if (*place)
		return;
	*place = document;
	for (const char *line = command_line; *line;) {
		const int length = (int)strcspn(line, "\n");

		document__add_text(document, ELEMENT_LINE, "%s%s",
				   line == command_line ? "  " : "",
				   intern_ascii(intern_format("%.*s", length,
							      line)));
		line += length + (line[length] == '\n');
	}
}

/* Adds @notes, which it frees, and the commands that they lead up to. */
static void add_ending(struct document *document, char *notes,
		       const struct side_summary *sides, size_t nr,
		       const char *own)
{
	struct map shown = { 0 };
	bool measures = false;

	array_for_each(side, sides, nr)
		measures |= *side->command_lines != NULL;
	if (measures || own)
		text__append(&notes, " %s",
			     measures ? "To repeat:" :
					"From saved results, with:");
	if (notes)
		document__add_text(document, ELEMENT_NOTE, "%s", notes + 1);
	free(notes);
	array_for_each(side, sides, nr)
		for (const char *const *line = side->command_lines; *line;
		     line++)
			add_command_line(document, &shown, *line);
	if (own)
		add_command_line(document, &shown, own);
	map__exit(&shown);
}

void view__commit(struct document *document,
		  const struct comparison *comparison,
		  const struct commit_context *context)
{
	const struct side_summary *sides = comparison->sides;
	struct names titles = side_titles(comparison);

	add_machine(document, sides, comparison->nr_sides);
	add_sides(document, sides, comparison->nr_sides, &titles);
	add_commit_tables(document, comparison, &titles, context);
	add_functions(document, comparison, &titles);
	add_ending(document, notes_of(comparison, &titles), sides,
		   comparison->nr_sides, context->command_line);
	free(titles.items);
}

/* Says what each figure is, or for several benchmarks just its direction. */
static void tell_metrics(char **text, const struct dataset *set,
			 const struct names *metrics,
			 const struct commit_context *context)
{
	struct list lower = { 0 }, higher = { 0 };

	for (size_t i = 0; i < set->nr_results; i++) {
		array_for_each(metric, metrics->items, metrics->nr) {
			const struct measure *measure =
				results__measure(set->results[i], *metric);
			const char *words =
				measure && set->nr_results == 1 ?
					context->describe(
						set->results[i]->benchmark,
						measure->name) :
					NULL;

			if (words && metrics->nr > 1)
				text__append(text, " %s: %s.", measure->name,
					     words);
			else if (words)
				text__append(text, " %s.", words);
			if (measure && measure->better != BETTER_NEITHER)
				list__add(measure->better == BETTER_LOWER ?
						  &lower :
						  &higher,
					  measure->unit);
		}
	}
	if (lower.nr && higher.nr)
		list__tell(&higher, text, " Lower is better, except in ");
	else if (lower.nr || higher.nr)
		text__append(text, " %s is better.",
			     lower.nr ? "Lower" : "Higher");
}

void view__commit_figures(struct document *document, const struct dataset *set,
			  const struct names *metrics,
			  const struct commit_context *context)
{
	const size_t nr = set->sides.nr;
	struct side_summary *sides = xcalloc(nr, sizeof(*sides));
	char *text = NULL;

	for (size_t i = 0; i < nr; i++)
		sides[i] = side__summary(set->sides.items[i]);
	add_machine(document, sides, nr);
	add_sides(document, sides, nr, NULL);
	document__add(document, ELEMENT_BLANK_LINE);
	add_all_figures(document, set, metrics->items, metrics->nr);
	tell_metrics(&text, set, metrics, context);
	tell_machines(&text, sides, nr);
	add_ending(document, text, sides, nr, context->command_line);
	array_for_each(side, sides, nr)
		side_summary__exit(side);
	free(sides);
}
