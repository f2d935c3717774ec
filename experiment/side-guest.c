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
 * Boots are few, so each must give a sharp figure. A command's points share
 * this much of the guest's time, down to the shortest trial.
 */
#define COMMAND_TIME (100 * NSEC_PER_MSEC)
#define SHORTEST_TRIAL (10 * NSEC_PER_MSEC)

static int open_guests(struct experiment *experiment)
{
	struct vms *vms = xcalloc(1, sizeof(*vms));

	vms->spec = experiment->spec;
	vms->launcher = &experiment->launcher;
	experiment->kind_state = vms;
	return vms__open(vms) ?: benchmarks__set_variables(experiment->spec);
}

static int close_guests(struct experiment *experiment)
{
	struct vms *vms = experiment->kind_state;
	const int error = vms__end_all(vms);

	vms__close(vms);
	free(vms);
	return error;
}

static int check_images(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	const struct vms *vms = experiment->kind_state;

	for (size_t i = 0; i < spec->nr_sides; i++)
		if (guest_image__check(vms->platform,
				       spec->sides[i].guest.kernel))
			return experiment__blame(experiment, (int)i, false);
	return 0;
}

/* All at once. The baseline is waited for first, so it is blamed if it fails
 * too. */
static int boot(struct experiment *experiment)
{
	/* After a failure, all that is asked is whether the baseline works. */
	const size_t nr = experiment->failed ? 1 : experiment->spec->nr_sides;
	struct vms *vms = experiment->kind_state;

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
	return vms__end_all(experiment->kind_state);
}

/* Of the host's environment, a guest gets only what shapes a benchmark. */
static void add_variables(struct string_list *words, struct side_trial *trial,
			  const struct experiment_spec *spec)
{
	static const char *const names[] = { OPTIONS_VARIABLE,
					     CALIBRATION_VARIABLE };

	array_for_each(name, names, ARRAY_SIZE(names))
		if (getenv(*name))
			array_push(words->items, words->nr,
				   intern_format("%s=%s", *name,
						 getenv(*name)));
	side_trial__ask_for_length(
		trial, MAX(COMMAND_TIME / MAX(spec->nr_guest_points, 1),
			   SHORTEST_TRIAL));
	array_for_each(setting, trial->launch.settings,
		       trial->launch.nr_settings)
		array_push(words->items, words->nr, *setting);
}

static struct vm *vm_of(const struct experiment *experiment,
			const struct side_trial *trial)
{
	return &((struct vms *)experiment->kind_state)->items[trial->side];
}

/* Guests never run together, so a trial is over by the time it is waited for.
 */
static int run(struct experiment *experiment, struct side_trial *trial)
{
	char **command = words__split(trial->command);
	struct string_list words = { 0 };
	int error;

	add_variables(&words, trial, experiment->spec);
	for (char **word = command; *word; word++)
		array_push(words.items, words.nr, *word);
	error = vm__run(vm_of(experiment, trial), &words,
			&trial->launch.child.result);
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
	.pair_time = NSEC_PER_SEC,
	.open = open_guests,
	.close = close_guests,
	.check = check_images,
	.begin_pair = boot,
	.start = run,
	.read = read_trial,
	.end_pair = shut_down,
};
