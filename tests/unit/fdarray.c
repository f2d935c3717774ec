#include "util/fdarray.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/unit/suites.h"
#include "util/random.h"

#define FIRST_FD 100
#define MODEL_SIZE 256

static void count_call(struct fdarray *fda, int pos, void *calls)
{
	CHECK(fda->entries[pos].fd >= 0);
	((int *)calls)[pos]++;
}

/* Five entries, of which those in the mask @hung_up have reported POLLHUP. */
static void fill_five(struct fdarray *fda, unsigned int hung_up)
{
	fdarray__init(fda, 5);
	for (int i = 0; i < 5; i++) {
		CHECK_INT(fdarray__add(fda, FIRST_FD + i, POLLIN, 0), i);
		fda->priv[i].idx = i;
		fda->entries[i].revents = hung_up & (1U << i) ? POLLHUP :
								POLLIN;
	}
}

static void test_add(void)
{
	struct fdarray *fda = fdarray__new(2, 2);

	CHECK(fda);
	for (int i = 0; i < 4; i++) {
		CHECK_INT(fdarray__add(fda, FIRST_FD + i, (short)(1 << i), 0),
			  i);
		fda->priv[i].idx = -i;
		CHECK_INT(fda->nr, i + 1);
		CHECK_INT(fda->nr_alloc, i < 2 ? 2 : 4);
	}
	for (int i = 0; i < 4; i++) {
		CHECK_INT(fda->entries[i].fd, FIRST_FD + i);
		CHECK_INT(fda->entries[i].events, 1 << i);
		CHECK_INT(fda->priv[i].idx, -i);
	}
	CHECK_INT(fdarray__add(fda, -1, POLLIN, 0), -EBADF);
	fdarray__delete(fda);
}

static void check_filter(unsigned int hung_up, int nr_live)
{
	struct fdarray fda;
	int calls[5] = { 0 };

	fill_five(&fda, hung_up);
	CHECK_INT(fdarray__filter(&fda, POLLHUP | POLLERR, count_call, calls),
		  nr_live);
	CHECK_INT(fdarray__filter(&fda, POLLHUP | POLLERR, count_call, calls),
		  nr_live);
	CHECK_INT(fda.nr, 5);
	for (int i = 0; i < 5; i++) {
		const bool retired = hung_up & (1U << i);

		CHECK_INT(calls[i], retired);
		CHECK_INT(fda.entries[i].fd, retired ? -1 : FIRST_FD + i);
	}
	fdarray__exit(&fda);
}

static void test_filter(void)
{
	check_filter(0x00, 5);
	check_filter(0x1f, 0);
	check_filter(0x1b, 1);
	check_filter(0x16, 2);
}

static void test_compact(void)
{
	char printed[64] = "";
	FILE *file = fmemopen(printed, sizeof(printed), "w");
	struct fdarray fda;

	CHECK(file);
	fill_five(&fda, 0x15);
	fda.priv[3].props = fdarray_prop__nonfilterable;
	fdarray__filter(&fda, POLLHUP, NULL, NULL);
	CHECK_INT(fdarray__compact(&fda), 2);
	CHECK_INT(fda.priv[0].idx, 1);
	CHECK_INT(fda.priv[0].props, fdarray_prop__default);
	CHECK_INT(fda.priv[1].idx, 3);
	CHECK_INT(fda.priv[1].props, fdarray_prop__nonfilterable);
	CHECK_INT(fdarray__fprintf(&fda, file), 14);
	CHECK(!fclose(file));
	CHECK_STR(printed, "2 [ 101, 103 ]");
	fdarray__exit(&fda);
}

static void test_nonfilterable(void)
{
	struct fdarray fda;
	int calls[5] = { 0 };

	fill_five(&fda, 0x01);
	fda.priv[0].props = fdarray_prop__nonfilterable;
	fda.priv[1].props = fdarray_prop__nonfilterable;
	CHECK_INT(fdarray__filter(&fda, POLLHUP, count_call, calls), 3);
	CHECK_INT(calls[0], 1);
	CHECK_INT(fda.entries[0].fd, -1);
	CHECK_INT(calls[1], 0);
	CHECK_INT(fda.entries[1].fd, FIRST_FD + 1);
	fdarray__exit(&fda);
}

static void test_pipes(void)
{
	struct fdarray fda;
	int pipes[2][2];

	fdarray__init(&fda, 1);
	for (int i = 0; i < 2; i++) {
		CHECK(!pipe(pipes[i]));
		CHECK_INT(fdarray__add(&fda, pipes[i][0], POLLIN, 0), i);
	}
	CHECK_INT(fdarray__poll(&fda, 0), 0);
	for (int i = 0; i < 2; i++) {
		CHECK(!close(pipes[i][1]));
		CHECK_INT(fdarray__poll(&fda, 0), 1);
		CHECK_INT(fdarray__filter(&fda, POLLHUP, NULL, NULL), 1 - i);
		/* Still open and still hung up, yet silent from now on. */
		CHECK_INT(fdarray__poll(&fda, 0), 0);
	}
	CHECK(!close(pipes[0][0]) && !close(pipes[1][0]));
	fdarray__exit(&fda);
}

static void test_failed_growth(void)
{
	struct fdarray fda, before;

	fill_five(&fda, 0);
	before = fda;
	CHECK_INT(fdarray__grow(&fda, INT_MAX), -EOVERFLOW);
	CHECK_INT(fdarray__grow(&fda, -1), -EINVAL);
	fda.nr_autogrow = INT_MAX;
	CHECK_INT(fdarray__add(&fda, 1, POLLIN, 0), -EOVERFLOW);
	CHECK(fda.entries == before.entries && fda.priv == before.priv);
	CHECK_INT(fda.nr, 5);
	CHECK_INT(fda.nr_alloc, 5);
	CHECK_INT(fda.entries[4].fd, FIRST_FD + 4);
	CHECK(!fdarray__new(-1, 1));
	fdarray__exit(&fda);
}

/* The model is a list of descriptors, negated once retired. Odd ones count. */
struct model {
	int fds[MODEL_SIZE];
	int nr;
};

static void filter_both(struct fdarray *fda, struct model *model,
			struct random *random)
{
	int nr_counted = 0;

	for (int i = 0; i < model->nr; i++) {
		const bool hang_up = !random__below(random, 4);

		fda->entries[i].revents = hang_up ? POLLHUP : POLLIN;
		if (hang_up)
			model->fds[i] = -abs(model->fds[i]);
		nr_counted += model->fds[i] % 2 == 1;
	}
	CHECK_INT(fdarray__filter(fda, POLLHUP, NULL, NULL), nr_counted);
}

static void compact_both(struct fdarray *fda, struct model *model)
{
	const struct model old = *model;

	model->nr = 0;
	for (int i = 0; i < old.nr; i++)
		if (old.fds[i] > 0)
			model->fds[model->nr++] = old.fds[i];
	CHECK_INT(fdarray__compact(fda), model->nr);
}

static void test_model(void)
{
	struct random random = { 1 };
	struct model model = { 0 };
	struct fdarray fda;

	fdarray__init(&fda, 3);
	for (int fd = 1; fd < 5000; fd++) {
		const uint64_t action = random__below(&random, 10);

		if (action == 0) {
			filter_both(&fda, &model, &random);
		} else if (action == 1 || model.nr == MODEL_SIZE) {
			compact_both(&fda, &model);
		} else {
			CHECK_INT(fdarray__add(
					  &fda, fd, POLLIN,
					  fd % 2 ? 0 :
						   fdarray_prop__nonfilterable),
				  model.nr);
			fda.priv[model.nr].idx = fd;
			model.fds[model.nr++] = fd;
		}
		CHECK_INT(fda.nr, model.nr);
		for (int i = 0; i < model.nr; i++) {
			CHECK_INT(fda.entries[i].fd, MAX(model.fds[i], -1));
			CHECK_INT(fda.priv[i].idx, abs(model.fds[i]));
		}
	}
	fdarray__exit(&fda);
}

const struct test_suite suite_fdarray = {
	.name = "fdarray",
	.cases =
		(const struct test_case[]){
			{ "Add past the allocation", test_add },
			{ "Filter none, all, all but one and all but two",
			  test_filter },
			{ "Compaction keeps order and properties",
			  test_compact },
			{ "Nonfilterable entries are never counted",
			  test_nonfilterable },
			{ "Real pipes that hang up", test_pipes },
			{ "Failed growth changes nothing", test_failed_growth },
			{ "Seeded comparison with a model", test_model },
			{ 0 },
		},
};
