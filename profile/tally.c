/*
 * Plays a recording back in order of time, so that each sample meets the files
 * that its process had mapped just then, and adds up each function's cost.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/internal.h"
#include "profile/sampler.h"

#define CACHE_LINE 64
#define DEEPEST_STACK 256
/* Below this share, the kernel's names are not worth the time to read them. */
#define LEAST_KERNEL_SHARE 0.006
/* Unnamed code with less than this share is not worth a note. */
#define LEAST_NOTED_SHARE 0.02

/* The kernel's records, as perf_event_open(2) lays them out for our options. */
union event {
	struct perf_event_header header;
	struct {
		uint64_t header, ip;
		uint32_t pid, tid;
		uint64_t time, nr_frames; /* which follow */
	} sample;
	struct {
		uint64_t header;
		uint32_t pid, tid;
		uint64_t start, size, offset, device, inode, generation, flags;
		char path;
	} mmap;
	struct {
		uint64_t header;
		uint32_t pid, parent; /* of a fork; an exec has the first */
	} task;
	struct {
		uint64_t header, id, nr;
	} lost;
};

/* A process's code is a list, newest first, whose tail its children share. */
struct region {
	uint64_t start, size, offset;
	struct object *object;
	const struct region *older;
	struct region *next_allocated;
};

/* The samples in one function, or with one stack. */
struct bin {
	struct symbol **frames; /* the innermost first */
	size_t nr_frames;
	double weight;
};

struct tally {
	const struct recording *recording;
	struct profile *profile;
	const struct windows *windows;
	size_t nr_opened, nr_closed; /* of the windows, so far */
	bool names_kernel;

	struct map processes; /* from a pid to its newest region */
	struct region *allocated;
	struct map index; /* from frames to their bin */
	struct bin **bins;
	size_t nr_bins;
};

static const struct region no_regions;

void windows__add(struct windows *windows, int64_t start, int64_t end)
{
	size_t nr = windows->nr;

	array_push(windows->starts, nr, start);
	array_push(windows->ends, windows->nr, end);
	windows->length += (double)(end - start);
}

void windows__exit(struct windows *windows)
{
	free(windows->starts);
	free(windows->ends);
	*windows = (struct windows){ 0 };
}

/* How many windows hold @time, which must not be earlier than the last. */
static size_t weight_at(struct tally *tally, int64_t time)
{
	const struct windows *windows = tally->windows;

	if (!windows)
		return 1;
	while (tally->nr_opened < windows->nr &&
	       windows->starts[tally->nr_opened] <= time)
		tally->nr_opened++;
	while (tally->nr_closed < windows->nr &&
	       windows->ends[tally->nr_closed] < time)
		tally->nr_closed++;
	return tally->nr_opened - tally->nr_closed;
}

static const struct region *new_region(struct tally *tally,
				       struct region region)
{
	region.next_allocated = tally->allocated;
	tally->allocated = xmalloc(sizeof(region));
	*tally->allocated = region;
	return tally->allocated;
}

/* A line is "START-END MODE OFFSET DEVICE INODE PATH". */
static const struct region *read_regions(struct tally *tally, uint32_t pid)
{
	FILE *file = fopen(phrase("/proc/%" PRIu32 "/maps", pid).text, "re");
	const struct region *newest = &no_regions;
	char *line = NULL;
	size_t size = 0;

	while (file && getline(&line, &size, file) > 0) {
		uint64_t start, end, offset, inode;
		int path = 0;

		/* NOLINTNEXTLINE(cert-err34-c) */
		if (sscanf(line,
			   "%" SCNx64 "-%" SCNx64 " %*c%*cx%*c %" SCNx64
			   " %*s %" SCNu64 "%n",
			   &start, &end, &offset, &inode, &path) == 4)
			newest = new_region(
				tally,
				(struct region){
					.start = start,
					.size = end - start,
					.offset = offset,
					.object = object__find(
						text__trim(line + path), inode),
					.older = newest });
	}
	free(line);
	if (file)
		fclose(file);
	return newest;
}

static const struct region **place_of(struct tally *tally, uint32_t pid)
{
	return (const struct region **)map__place(&tally->processes, &pid,
						  sizeof(pid));
}

/* The records tell nothing of what a process had mapped before they began. */
static const struct region *regions_of(struct tally *tally, uint32_t pid)
{
	const struct region **newest = place_of(tally, pid);

	if (!*newest)
		*newest = read_regions(tally, pid);
	return *newest;
}

/* NULL if there is no code at @address. Otherwise sets *@offset in its file. */
static struct object *find_object(struct tally *tally, uint32_t pid,
				  uint64_t address, uint64_t *offset)
{
	for (const struct region *region = regions_of(tally, pid); region;
	     region = region->older) {
		*offset = address - region->start + region->offset;
		if (address - region->start < region->size)
			return region->object;
	}
	return NULL;
}

static struct symbol *find_symbol(struct tally *tally, uint32_t pid,
				  uint64_t address, bool in_kernel)
{
	struct object *object;
	uint64_t offset;

	if (in_kernel)
		return kernel__symbol(tally->names_kernel ? address : 0);
	object = find_object(tally, pid, address, &offset);
	return object ? object__symbol(object, offset) : NULL;
}

/*
 * A system call ends with interrupts off, so a sample that is due then is taken
 * at the first instruction after it. That can be most of a short call's time.
 */
static struct symbol *find_late_call(struct tally *tally,
				     const union event *event)
{
	static struct symbol late = { .raw = "[system call return]" };
	uint64_t offset;
	const struct object *object = find_object(tally, event->sample.pid,
						  event->sample.ip, &offset);

	if (!object || !object__follows_call(object, offset))
		return NULL;
	late.object = intern(KERNEL_OBJECT);
	return &late;
}

static struct symbol *unknown_code(void)
{
	return object__symbol(object__find("[unknown]", 0), 0);
}

static void add_weight(struct tally *tally, struct symbol **frames, size_t nr,
		       double weight)
{
	const size_t size = nr * sizeof(struct symbol *);
	struct bin **bin = (struct bin **)map__place(&tally->index, frames,
						     size);

	if (!*bin) {
		*bin = xmalloc(sizeof(**bin));
		**bin = (struct bin){ memcpy(xmalloc(size), frames, size), nr,
				      0 };
		array_push(tally->bins, tally->nr_bins, *bin);
	}
	(*bin)->weight += weight;
}

static bool is_in_kernel(const union event *event)
{
	return (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
	       PERF_RECORD_MISC_KERNEL;
}

/* Code without frame pointers leaves rubbish there, which ends the stack. */
static size_t find_callers(struct tally *tally, const union event *event,
			   struct symbol **callers)
{
	const uint64_t *frames = &event->sample.nr_frames + 1;
	bool in_kernel = false, seen_own = false;
	size_t nr = 0;

	for (uint64_t i = 0; i < MIN(event->sample.nr_frames, DEEPEST_STACK);
	     i++) {
		if (frames[i] >= (uint64_t)PERF_CONTEXT_MAX) {
			in_kernel = frames[i] == (uint64_t)PERF_CONTEXT_KERNEL;
			continue;
		}
		/* A return address may lie just past the end of its function.
		 */
		callers[nr] = find_symbol(tally, event->sample.pid,
					  frames[i] - seen_own, in_kernel);
		if (!callers[nr])
			break;
		nr += seen_own;
		seen_own = true;
	}
	return nr;
}

static void add_sample(struct tally *tally, const union event *event)
{
	const size_t weight = weight_at(tally, (int64_t)event->sample.time);
	struct symbol *frames[2 + DEEPEST_STACK];
	size_t nr = 2;

	if (!weight)
		return;
	frames[1] =
		find_symbol(tally, event->sample.pid, event->sample.ip, is_in_kernel(event)) ?:
			unknown_code();
	frames[0] = is_in_kernel(event) ? NULL : find_late_call(tally, event);
	if (tally->recording->has_stacks)
		nr += find_callers(tally, event, frames + nr);
	add_weight(tally, frames + !frames[0], nr - !frames[0], (double)weight);
	tally->profile->samples++;
}

static void play(struct tally *tally, const union event *event)
{
	const struct region *regions;

	switch (event->header.type) {
	case PERF_RECORD_SAMPLE:
		add_sample(tally, event);
		return;
	case PERF_RECORD_LOST:
		tally->profile->lost += (int64_t)event->lost.nr;
		return;
	case PERF_RECORD_THROTTLE:
		tally->profile->throttled++;
		return;
	case PERF_RECORD_MMAP2:
		regions = new_region(
			tally,
			(struct region){
				.start = event->mmap.start,
				.size = event->mmap.size,
				.offset = event->mmap.offset,
				.object = object__find(&event->mmap.path,
						       event->mmap.inode),
				.older = regions_of(tally, event->mmap.pid) });
		break;
	case PERF_RECORD_FORK:
		regions = regions_of(tally, event->task.parent);
		break;
	case PERF_RECORD_COMM:
		if (!(event->header.misc & PERF_RECORD_MISC_COMM_EXEC))
			return;
		regions = &no_regions;
		break;
	default:
		return;
	}
	*place_of(tally, event->task.pid) = regions;
}

struct timed_event {
	int64_t time; /* first, for compare_int64() */
	const union event *event;
};

/* Returns how many samples were taken, within the windows or not. */
static size_t play_all(struct tally *tally)
{
	const struct recording *recording = tally->recording;
	size_t nr = 0, nr_samples = 0, nr_in_kernel = 0;
	struct timed_event *events = NULL;

	for (size_t at = 0; at < recording->size;) {
		const union event *event = (void *)(recording->bytes + at);
		const bool is_sample = event->header.type == PERF_RECORD_SAMPLE;

		at += event->header.size;
		nr_samples += is_sample;
		nr_in_kernel += is_sample && is_in_kernel(event);
		/* Every other record ends with its time. */
		array_push(events, nr,
			   (struct timed_event){
				   is_sample ? (int64_t)event->sample.time :
					       ((int64_t *)(recording->bytes +
							    at))[-1],
				   event });
	}
	tally->names_kernel = (double)nr_in_kernel >=
			      LEAST_KERNEL_SHARE * (double)nr_samples;
	if (events)
		qsort(events, nr, sizeof(*events), compare_int64);
	array_for_each(timed, events, nr)
		play(tally, timed->event);
	free(events);
	return nr_samples;
}

/* Returns the CPU time that a sample stands for. */
static double account_for_time(struct tally *tally, size_t nr_samples)
{
	const struct recording *recording = tally->recording;
	const double period = (double)recording->period;
	const double missing = recording->cpu_time / period -
			       (double)nr_samples;
	struct profile *profile = tally->profile;
	struct symbol *unseen;

	if (recording->overflowed)
		profile->lost = MAX(profile->lost, (int64_t)missing);
	if (nr_samples &&
	    (!recording->hides_kernel || profile->lost || profile->throttled))
		return recording->cpu_time / (double)nr_samples;
	unseen = recording->hides_kernel ? kernel__symbol(0) : unknown_code();
	if (missing > 0)
		add_weight(tally, &unseen, 1,
			   tally->windows ? missing * tally->windows->length /
						    recording->length :
					    missing);
	return period;
}

static void name_symbols(struct tally *tally)
{
	struct symbol **symbols = NULL;
	size_t nr = 0;

	array_for_each(bin, tally->bins, tally->nr_bins)
		array_for_each(frame, (*bin)->frames, (*bin)->nr_frames)
			array_push(symbols, nr, *frame);
	if (!symbols__name(symbols, nr))
		warnings__add(
			&tally->profile->notes, "mangled",
			"C++ and Rust names stay mangled without c++filt; install binutils.");
	free(symbols);
}

/* Flame graph tools colour a frame that ends in _[k] as the kernel's. */
static const char *spell_stack(const struct bin *bin)
{
	char *text = NULL;

	for (size_t i = bin->nr_frames; i--;) {
		const struct symbol *symbol = bin->frames[i];
		char *name = xstrdup(symbol->name ?: symbol->object);

		for (char *at = name; (at = strchr(at, ';'));)
			*at = ',';
		text__append(&text, "%s%s%s", name,
			     symbol->name && *symbol->object == '[' ? "_[k]" :
								      "",
			     i ? ";" : "");
		free(name);
	}
	return intern_take(text);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct bin *const *a = left, *const *b = right;

	return ((*a)->weight < (*b)->weight) - ((*a)->weight > (*b)->weight);
}

static int costliest_first(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return (a->cost < b->cost) - (a->cost > b->cost);
}

/* A function in several parts has the size and alignment of its busiest. */
static void add_functions(struct tally *tally, double cost_of_sample)
{
	struct profile *profile = tally->profile;
	struct map functions = { 0 };
	double all = 0;

	array_for_each(bin, tally->bins, tally->nr_bins)
		all += (*bin)->weight * cost_of_sample;
	profile->functions = xcalloc(tally->nr_bins, sizeof(struct function));
	array_for_each(bin, tally->bins, tally->nr_bins) {
		const struct symbol *symbol = (*bin)->frames[0];
		const char *const key[] = { symbol->name, symbol->object };
		struct function **function = (struct function **)map__place(
			&functions, key, sizeof(key));
		const double cost = (*bin)->weight * cost_of_sample;

		if (!*function) {
			*function =
				&profile->functions[profile->nr_functions++];
			**function = (struct function){
				.name = symbol->name,
				.object = symbol->object,
				.size = (int64_t)symbol->size,
				.alignment =
					(int64_t)(symbol->start % CACHE_LINE),
			};
		}
		(*function)->cost += cost;
		if (symbol->why_unnamed &&
		    (*function)->cost >= LEAST_NOTED_SHARE * all)
			warnings__add(&profile->notes,
				      intern_format("unnamed %s",
						    symbol->object),
				      symbol->why_unnamed);
		if (tally->recording->has_stacks)
			array_push(profile->stacks, profile->nr_stacks,
				   (struct stack){ spell_stack(*bin),
						   round_figure(cost) });
	}
	map__exit(&functions);
	array_for_each(function, profile->functions, profile->nr_functions)
		function->cost = round_figure(function->cost);
	qsort(profile->functions, profile->nr_functions,
	      sizeof(struct function), costliest_first);
}

static void tally__exit(struct tally *tally)
{
	while (tally->allocated) {
		struct region *region = tally->allocated;

		tally->allocated = region->next_allocated;
		free(region);
	}
	array_for_each(bin, tally->bins, tally->nr_bins) {
		free((*bin)->frames);
		free(*bin);
	}
	free(tally->bins);
	map__exit(&tally->index);
	map__exit(&tally->processes);
}

void recording__tally(const struct recording *recording,
		      struct windows *windows, double operations,
		      struct profile *profile)
{
	struct tally tally = { .recording = recording,
			       .profile = profile,
			       .windows = windows };
	double time_of_sample;

	if (windows && windows->nr) {
		qsort(windows->starts, windows->nr, sizeof(int64_t),
		      compare_int64);
		qsort(windows->ends, windows->nr, sizeof(int64_t),
		      compare_int64);
	}
	time_of_sample = account_for_time(&tally, play_all(&tally));
	if (tally.bins) {
		qsort(tally.bins, tally.nr_bins, sizeof(struct bin *),
		      heaviest_first);
		name_symbols(&tally);
		add_functions(&tally, time_of_sample / operations);
	}
	tally__exit(&tally);
}
