/* The memory of profiles. */
#include "record/profile.h"

#include <stdlib.h>

struct profile *profile__copy(const struct profile *profile)
{
	struct profile *copy;

	if (!profile)
		return NULL;
	copy = xmalloc(sizeof(*copy));
	*copy = *profile;
	copy->functions = NULL;
	copy->stacks = NULL;
	copy->nr_functions = copy->nr_stacks = 0;
	copy->notes = (struct warnings){ 0 };
	array_for_each(function, profile->functions, profile->nr_functions)
		array_push(copy->functions, copy->nr_functions, *function);
	array_for_each(stack, profile->stacks, profile->nr_stacks)
		array_push(copy->stacks, copy->nr_stacks, *stack);
	array_for_each(note, profile->notes.items, profile->notes.nr)
		array_push(copy->notes.items, copy->notes.nr, *note);
	return copy;
}

void profile__delete(struct profile *profile)
{
	if (!profile)
		return;
	free(profile->functions);
	free(profile->stacks);
	free(profile->notes.items);
	free(profile);
}
