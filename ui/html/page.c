/* Draws a document as a web page: its cover, links to its sections, and the
 * rest. */
#include "ui/document.h"
#include "ui/html/html.h"

static void print_cover(FILE *file, const struct cover *cover)
{
	html__element(file, "h1", cover->title);
	if (cover->subtitle) {
		fputs("\n<p class=dim>", file);
		html__text(file, cover->subtitle);
		if (cover->first_date) {
			fputs(", ", file);
			html__element(file, "time", cover->first_date);
		}
		if (cover->last_date != cover->first_date) {
			fputs(" to ", file);
			html__element(file, "time", cover->last_date);
		}
		fputs("</p>\n", file);
	}
	if (!cover->badges)
		return;
	fputs("<p class=tally>", file);
	array_for_each(badge, cover->badges, cover->nr_badges)
		html__element(file, phrase("span class=%s", badge->kind).text,
			      badge->text);
	fputs("</p>\n", file);
}

static bool has_link(const struct element *element)
{
	return element->kind == ELEMENT_SECTION && element->text &&
	       (element->media & MEDIUM_HTML);
}

static void print_links(FILE *file, const struct document *document)
{
	size_t nr = 0, link = 0;

	array_for_each(element, document->elements, document->nr_elements)
		nr += has_link(element);
	if (nr < 3)
		return;
	fputs("<nav>", file);
	array_for_each(element, document->elements, document->nr_elements)
		if (has_link(element))
			html__element(file,
				      phrase("a href=\"#b%zu\"", link++).text,
				      element->text);
	fputs("</nav>\n", file);
}

static void print_inset(FILE *file, const struct inset *inset)
{
	html__element(file, "h4",
		      intern_format("%s%s%s", inset->topic,
				    *inset->title ? ": " : "", inset->title));
	html__table(file, &inset->table);
	html__element(file, "p class=caption", inset->caption);
}

static void print_element(FILE *file, const struct element *element)
{
	static const char *const tags[NR_ELEMENT_KINDS] = {
		[ELEMENT_FACT] = "p class=fact",
		[ELEMENT_HEADING] = "h3",
		[ELEMENT_CAPTION] = "p class=caption",
		[ELEMENT_NOTE] = "p class=note",
		[ELEMENT_ITEM] = "p class=item",
		[ELEMENT_CHAPTER] = "h2",
	};

	switch (element->kind) {
	case ELEMENT_TABLE:
		html__table(file, element->table);
		fputc('\n', file);
		break;
	case ELEMENT_PROPERTY:
		fputs("<p class=property>", file);
		html__element(file, "span", element->label);
		html__text(file, element->text);
		fputs("</p>\n", file);
		break;
	case ELEMENT_INSET:
		print_inset(file, element->inset);
		break;
	case ELEMENT_BARS:
		html__bars(file, element->bars);
		break;
	case ELEMENT_INTERVALS:
		html__intervals(file, element->intervals);
		break;
	case ELEMENT_PAIRS:
		html__pairs(file, element->pairs);
		break;
	case ELEMENT_CURVES:
		html__curves(file, element->curves);
		break;
	case ELEMENT_DISTRIBUTIONS:
		html__distributions(file, element->distributions);
		break;
	case ELEMENT_HEAT_MAPS:
		html__heat_maps(file, element->heat_maps);
		break;
	case ELEMENT_TIMELINE:
		html__timeline(file, element->timeline);
		break;
	default:
		if (!tags[element->kind])
			break;
		html__element(file, tags[element->kind], element->text);
		fputc('\n', file);
	}
}

static void print_elements(FILE *file, const struct document *document)
{
	const char *closing = "";
	size_t link = 0;

	array_for_each(element, document->elements, document->nr_elements) {
		const bool section = element->kind == ELEMENT_SECTION;

		if (!(element->media & MEDIUM_HTML))
			continue;
		if (section || element->kind == ELEMENT_CHAPTER) {
			fputs(closing, file);
			closing = section ? "</section>\n" : "";
		}
		if (has_link(element) && !link)
			print_links(file, document);
		if (has_link(element))
			fprintf(file, "<section id=b%zu>", link++);
		else if (section)
			fprintf(file, "<section%s>",
				element->folds ? " class=machines" : "");
		else
			print_element(file, element);
	}
	fputs(closing, file);
}

void html__draw(const struct document *document, FILE *file)
{
	fputs("<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
	      "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
	      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
	      file);
	html__element(file, "title", document->cover.title);
	fprintf(file, "\n<style>\n%s</style></head><body><main>\n",
		html__style);
	plot__define_markers(file);
	print_cover(file, &document->cover);
	print_elements(file, document);
	fputs("<footer>Made by perfkit " PERFKIT_VERSION
	      ".</footer>\n</main></body></html>\n",
	      file);
}
