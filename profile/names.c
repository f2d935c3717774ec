/* From a symbol's name to its function's, which is the same in every build. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "profile/internal.h"
#include "util/child.h"
#include "util/clock.h"

/* For one call of c++filt: far less than a command line may hold. */
#define BATCH_SIZE (64 * KIB)
#define DEMANGLING_TIMEOUT (10 * NSEC_PER_SEC)

/* What compilers add to the name of a copy or a part of a function. */
static const char *const suffixes[] = {
	".isra",     ".part", ".constprop", ".cold",
	".lto_priv", ".llvm", ".__uniq",
};

struct batch {
	struct symbol **symbols;
	size_t nr, size;
};

/* Only .cold comes without a number. Go has names such as main.part.run. */
static bool is_suffix(const char *at, const char *suffix)
{
	const char *rest = at + strlen(suffix);

	if (*rest == '.' && isdigit((unsigned char)rest[1]))
		return true;
	return !strcmp(suffix, ".cold") && (!*rest || *rest == '@');
}

static const char *without_suffixes(const char *raw)
{
	size_t length = strcspn(raw, "@") ?: strlen(raw);

	array_for_each(suffix, suffixes, ARRAY_SIZE(suffixes)) {
		const char *at = strstr(raw + 1, *suffix);

		if (at && is_suffix(at, *suffix))
			length = MIN(length, (size_t)(at - raw));
	}
	return intern_take(xstrndup(raw, length));
}

static bool is_mangled(const char *name)
{
	return (text__starts_with(name, "_Z") ||
		text__starts_with(name, "_R")) &&
	       !strchr(name, '\n') && strlen(name) < BATCH_SIZE;
}

/* With -i it leaves out the hashes in Rust's names, which each build changes.
 */
static int run_demangler(void *arg)
{
	const struct batch *batch = arg;
	const char **words = xcalloc(batch->nr + 3, sizeof(*words));

	words[0] = "c++filt";
	words[1] = "-i";
	for (size_t i = 0; i < batch->nr; i++)
		words[2 + i] = batch->symbols[i]->name;
	execvp(words[0], (char **)words);
	_exit(EXIT_FAILURE);
}

/* Leaves @batch empty. */
static bool demangle(struct batch *batch)
{
	const struct child_job job = { .run = run_demangler,
				       .arg = batch,
				       .errors = CHILD_STDERR_CAPTURE,
				       .timeout = DEMANGLING_TIMEOUT };
	struct child_result result;
	const bool worked = !child__run(&job, &result) && !result.status;
	char *rest = worked ? result.out.text : NULL;

	for (size_t i = 0; i < batch->nr && rest && *rest; i++)
		batch->symbols[i]->name = intern(strsep(&rest, "\n"));
	child_result__exit(&result);
	free(batch->symbols);
	*batch = (struct batch){ 0 };
	return worked;
}

bool symbols__name(struct symbol *const *symbols, size_t nr)
{
	struct batch batch = { 0 };
	bool worked = true;

	for (size_t i = 0; i < nr; i++) {
		struct symbol *symbol = symbols[i];

		if (symbol->name || !symbol->raw)
			continue;
		symbol->name = without_suffixes(symbol->raw);
		if (!is_mangled(symbol->name))
			continue;
		array_push(batch.symbols, batch.nr, symbol);
		batch.size += strlen(symbol->name);
		if (batch.size > BATCH_SIZE)
			worked &= demangle(&batch);
	}
	return (!batch.nr || demangle(&batch)) && worked;
}
