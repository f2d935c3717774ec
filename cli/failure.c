/* The same words serve compare and time. */
#include "cli/failure.h"

#include "ui/term/term.h"

int failure__check(const char *command, const struct child_result *result,
		   int64_t timeout)
{
	if (result->wanted_terminal)
		return fail(
			"'%s' wants the terminal, which a compared command cannot have; give any password beforehand, as with sudo -v",
			command);
	if (result->timed_out)
		return fail("'%s' timed out after %s; see --timeout", command,
			    format_duration(timeout).text);
	if (result->status)
		return fail("'%s' %s", command,
			    child__describe(result->status).text);
	return 0;
}

void failure__show_stderr(const struct child_output *err)
{
	term__quote(stderr, "  ",
		    err->text + err->length - MIN(err->length, STDERR_SHOWN));
}
