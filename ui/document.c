/* Keeps a document's elements, and the memory that they point to. */
#include "ui/document.h"

#include <stdarg.h>
#include <stdlib.h>

#include "util/text.h"

struct element *document__add(struct document *document, enum element_kind kind)
{
	array_push(document->elements, document->nr_elements,
		   (struct element){ .kind = kind, .media = MEDIA_ALL });
	return &document->elements[document->nr_elements - 1];
}

struct element *document__add_text(struct document *document,
				   enum element_kind kind, const char *format,
				   ...)
{
	struct element *element = document__add(document, kind);
	va_list args;

	va_start(args, format);
	element->text = intern_take(without_secrets(xvasprintf(format, args)));
	va_end(args);
	return element;
}

struct table *document__add_table(struct document *document, bool folds)
{
	struct element *element = document__add(document, ELEMENT_TABLE);

	element->folds = folds;
	element->table = document__alloc(document, 1, sizeof(struct table));
	return element->table;
}

void document__restrict(struct document *document, size_t first,
			unsigned int media)
{
	for (size_t i = first; i < document->nr_elements; i++)
		document->elements[i].media &= media;
}

void *document__alloc(struct document *document, size_t nr, size_t size)
{
	void *memory = xcalloc(nr, size);

	array_push(document->allocations, document->nr_allocations, memory);
	return memory;
}

struct bar_chart *bar_chart__new(struct document *document, size_t nr)
{
	struct bar_chart *chart = document__alloc(document, 1, sizeof(*chart));

	chart->bars = document__alloc(document, nr, sizeof(*chart->bars));
	return chart;
}

void document__exit(struct document *document)
{
	array_for_each(element, document->elements, document->nr_elements) {
		if (element->kind == ELEMENT_TABLE)
			table__exit(element->table);
		else if (element->kind == ELEMENT_INSET)
			table__exit(&element->inset->table);
	}
	for (size_t i = 0; i < document->nr_allocations; i++)
		free(document->allocations[i]);
	free(document->allocations);
	free(document->elements);
}
