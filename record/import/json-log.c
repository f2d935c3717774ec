/* Tries each line that opens an object, and parses no text twice. */
#include "record/import/json-log.h"

#include <stdlib.h>
#include <string.h>

struct json_source {
	const char *text;
	size_t left;
};

static size_t feed_parser(void *buffer, size_t size, void *arg)
{
	struct json_source *source = arg;
	char *to = buffer;

	size = MIN(size, source->left);
	for (size_t i = 0; i < size; i++)
		to[i] = (char)(source->text[i] ?: '\n');
	source->text += size;
	source->left -= size;
	return size;
}

static bool has_key(const char *text, size_t length, const char *key)
{
	const struct phrase quoted = phrase("\"%s\"", key);

	return length && memmem(text, length, quoted.text, strlen(quoted.text));
}

static bool has_shape(const json_t *object, const struct json_shape *shape)
{
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(object, shape->list), i, item)
		if (json_object_get(item, shape->key))
			return true;
	return false;
}

/* Parses the object that @text opens. Sets @length to how far it got. */
static json_t *parse(struct import *import, const char *text,
		     const struct json_shape *shape, size_t *length)
{
	const size_t left = import->log->length -
			    (size_t)(text - import->log->text);
	struct json_source source = { text, MIN(left, JSON_OBJECT_MAX) };
	json_error_t error;
	json_t *object = json_load_callback(feed_parser, &source,
					    JSON_DISABLE_EOF_CHECK |
						    JSON_DECODE_INT_AS_REAL,
					    &error);

	*length = (size_t)error.position;
	if (!object && (has_key(text, *length, shape->list) ||
			has_key(text, *length, shape->opening))) {
		char *why =
			*length >= JSON_OBJECT_MAX ?
				xasprintf(
					"its JSON is larger than the limit of %s",
					format_size(JSON_OBJECT_MAX).text) :
				xasprintf("%s, at line %zu",
					  json__explain(&error),
					  MIN(import->line +
						      (size_t)error.line - 1,
					      import->log->nr_lines));

		import__damage(import, why);
		free(why);
	}
	return object;
}

json_t *import__next_object(struct import *import,
			    const struct json_shape *shape)
{
	const char *line;

	if (!import->line &&
	    !has_key(import->log->text, import->log->length, shape->list) &&
	    !has_key(import->log->text, import->log->length, shape->opening))
		return NULL;
	while ((line = import__next_line(import))) {
		const size_t start = (size_t)(line - import->log->text);
		/* A file that lacks its last newline runs on into the next. */
		const size_t from = MAX(start, import->parsed);
		json_t *object;
		size_t length;

		if (from >= import->next || import->log->text[from] != '{')
			continue;
		object = parse(import, import->log->text + from, shape,
			       &length);
		import->parsed = from + MAX(length, 1);
		if (object && import->log->text[import->parsed] == '{' &&
		    import->parsed < import->next) {
			import->next = import->parsed;
			import->line--;
		}
		if (has_shape(object, shape))
			return object;
		json_decref(object);
	}
	return NULL;
}
