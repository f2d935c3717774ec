/*
 * Sides that are kernels. Boots of one kernel differ, so each pair gets a fresh
 * guest of every side, in which that pair's trials alternate.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "arch/work.h"
#include "experiment/commands.h"
#include "experiment/guest.h"
#include "experiment/side.h"

/*
 * Boots are few, so each should give a sharp figure; but a millisecond of an
 * emulated guest can take forty of ours. So a trial's length in the guest is
 * chosen, within these bounds, to make its command take about COMMAND_TIME.
 */
#define COMMAND_TIME NSEC_PER_SEC
#define FIRST_TRIAL (20 * NSEC_PER_MSEC)
#define SHORTEST_TRIAL (10 * NSEC_PER_MSEC)
#define LONGEST_TRIAL (100 * NSEC_PER_MSEC)

struct guest_sides {
	struct vms vms;
	int64_t trial_time; /* the same for every trial of a pair */
	int64_t slowest_command; /* of this pair, by our clock */
};

static struct vms *vms_of(const struct experiment *experiment)
{
	return &((struct guest_sides *)experiment->kind_state)->vms;
}

static int open_guests(struct experiment *experiment)
{
	struct guest_sides *sides = xcalloc(1, sizeof(*sides));

	experiment->kind_state = sides;
	sides->vms.spec = experiment->spec;
	sides->vms.launcher = &experiment->launcher;
	sides->trial_time = FIRST_TRIAL;
	return vms__open(&sides->vms) ?:
		       benchmarks__set_variables(experiment->spec);
}

static int close_guests(struct experiment *experiment)
{
	struct vms *vms = vms_of(experiment);
	const int error = vms__end_all(vms);

	vms__close(vms);
	free(experiment->kind_state);
	return error;
}

static int check_images(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	const struct vms *vms = vms_of(experiment);

	for (size_t i = 0; i < spec->nr_sides; i++)
		if (guest_image__check(vms->platform,
				       spec->sides[i].guest.kernel,
				       spec->guest_memory))
			return experiment__blame(experiment, (int)i, false);
	return 0;
}

/* All at once. If several fail, the baseline is the one to be blamed. */
static int boot(struct experiment *experiment)
{
	/* After a failure, all that is asked is whether the baseline works. */
	const size_t nr = experiment->failed ? 1 : experiment->spec->nr_sides;
	struct vms *vms = vms_of(experiment);

	while (vms->nr < nr)
		if (vms__start_next(vms))
			return -1;
	for (size_t i = 0; i < nr; i++)
		if (vm__await_boot(&vms->items[i]))
			return experiment__blame(experiment, (int)i, false);
	return 0;
}

static int shut_down(struct experiment *experiment,
		     struct records *records UNUSED)
{
	struct guest_sides *sides = experiment->kind_state;
	const int64_t fitting = sides->trial_time * COMMAND_TIME /
				MAX(sides->slowest_command, 1);

	sides->trial_time = MIN(MAX(fitting, SHORTEST_TRIAL), LONGEST_TRIAL);
	sides->slowest_command = 0;
	return vms__end_all(&sides->vms);
}

/* Of the host's environment, a guest gets only what shapes a benchmark. */
static void add_variables(struct string_list *words, struct side_trial *trial,
			  int64_t trial_time)
{
	static const char *const names[] = { OPTIONS_VARIABLE,
					     CALIBRATION_VARIABLE };

	array_for_each(name, names, ARRAY_SIZE(names))
		if (getenv(*name))
			array_push(words->items, words->nr,
				   intern_format("%s=%s", *name,
						 getenv(*name)));
	side_trial__ask_for_length(trial, trial->request->profile ?
						  LONGEST_TRIAL :
						  trial_time);
	array_for_each(setting, trial->launch.settings,
		       trial->launch.nr_settings)
		array_push(words->items, words->nr, *setting);
}

static struct vm *vm_of(const struct experiment *experiment,
			const struct side_trial *trial)
{
	return &vms_of(experiment)->items[trial->side];
}

/* To its end, since guests never run at the same time. */
static int run(struct experiment *experiment, struct side_trial *trial)
{
	struct guest_sides *sides = experiment->kind_state;
	const int64_t start = clock__now();
	char **command = words__split(trial->command);
	struct string_list words = { 0 };
	int error;

	add_variables(&words, trial, sides->trial_time);
	for (char **word = command; *word; word++)
		array_push(words.items, words.nr, *word);
	error = vm__run(vm_of(experiment, trial), &words,
			&trial->launch.child.result);
	sides->slowest_command = MAX(sides->slowest_command,
				     clock__now() - start);
	free(words.items);
	words__free(command);
	return error;
}

static int read_trial(struct experiment *experiment, struct side_trial *trial)
{
	const struct child_result *result = &trial->launch.child.result;
	const struct vm *vm = vm_of(experiment, trial);
	const size_t nr_before = trial->records->nr;

	if (result->status &&
	    (WIFSIGNALED(result->status) || vm__ran_out_of_memory(vm)))
		return vm__fail(
			vm,
			intern_format("ran '%s', which %s", trial->command,
				      child__describe(result->status).text));
	if (result->status) {
		complain(0, "'%s' %s on the kernel '%s' (%s)", trial->command,
			 child__describe(result->status).text,
			 vm->side->guest.kernel, vm->side->name);
		launcher__show_stderr(result);
		return -1;
	}
	if (collect_printed(experiment->spec, trial))
		return -1;
	for (size_t i = nr_before; i < trial->records->nr; i++)
		trial->records->items[i]->guest = vm->side->guest;
	side_trial__note_lengthening(trial, experiment);
	return 0;
}

const struct side_kind guest_sides = {
	.default_time = 20 * NSEC_PER_SEC,
	.default_limit = 10 * NSEC_PER_MIN,
	.pair_time = 5 * COMMAND_TIME / 2,
	.open = open_guests,
	.close = close_guests,
	.check = check_images,
	.begin_pair = boot,
	.start = run,
	.read = read_trial,
	.end_pair = shut_down,
};
