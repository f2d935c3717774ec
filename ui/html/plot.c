/* Scales with round ticks, and the SVG that all charts are made of. */

#include <math.h>
#include <string.h>

#include "ui/html/html.h"
#include "ui/units.h"

#define TICKS_WANTED 5
#define TICKS_MAX 12

static double round_stride(double rough)
{
	const double power = pow(10, floor(log10(rough)));

	return power * (rough <= power	   ? 1 :
			rough <= 2 * power ? 2 :
			rough <= 5 * power ? 5 :
					     10);
}

struct scale scale__fit(double low, double high, double log_from)
{
	double stride;

	if (low > 0 && high / low >= log_from) {
		const double first = floor(log10(low)),
			     last = ceil(log10(high));

		return (struct scale){ pow(10, first), pow(10, last),
				       pow(10, ceil((last - first) / 8)),
				       true };
	}
	stride = round_stride(fmax(high - low, fmax(fabs(high) / 100, 1e-9)) /
			      TICKS_WANTED);
	low = floor(low / stride) * stride;
	high = fmax(ceil(high / stride) * stride, low + stride);
	return (struct scale){ low, high, stride, false };
}

double scale__place(const struct scale *scale, double value)
{
	const double share = scale->logarithmic ?
				     log(value / scale->low) /
					     log(scale->high / scale->low) :
				     (value - scale->low) /
					     (scale->high - scale->low);

	return 100 * fmin(fmax(share, 0), 1);
}

struct phrase plot__tick_text(double value, const char *unit)
{
	/* The caption has a rate's unit; the margin has no room for it. */
	struct phrase text = units__short_figure(value, unit);
	const char *point = strchr(text.text, '.');
	char *end = text.text + strspn(text.text, "-0123456789."), *cut = end;

	if (value == 0)
		return phrase("0");
	while (point && cut > point && strchr("0.", cut[-1]))
		cut--;
	memmove(cut, end, strlen(end) + 1);
	return text;
}

void plot__define_markers(FILE *file)
{
	static const char *const shapes[NR_PENS] = {
		"M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
		"M-3.5-3.5h7v7h-7z",
		"M0-5L5 4H-5z",
		"M0-5L5 0L0 5L-5 0z",
		"M0 5L5-4H-5z",
		"M-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
		"M5 0L-4-5V5z",
		"M-5 0L4-5V5z",
	};

	fputs("<svg style=\"position:absolute;width:0;height:0\" aria-hidden=true><defs>",
	      file);
	for (int i = 0; i < NR_PENS; i++)
		fprintf(file, "<path id=m%d d=\"%s\"/>", i, shapes[i]);
	fputs("</defs></svg>\n", file);
}

void plot__begin(FILE *file, const char *description)
{
	fputs("<div class=plot><svg role=img aria-label=\"", file);
	html__text(file, description);
	fputs("\">\n", file);
}

void plot__end(FILE *file)
{
	fputs("<line class=axis x2=\"100%\" y1=\"100%\" y2=\"100%\"/></svg></div>\n",
	      file);
}

void plot__y_axis(FILE *file, const struct scale *scale, const char *unit)
{
	for (int i = 0; i < TICKS_MAX; i++) {
		const double value = scale->logarithmic ?
					     scale->low *
						     pow(scale->stride, i) :
					     scale->low + scale->stride * i;
		const double y = 100 - scale__place(scale, value);

		if (value > scale->high + (scale->high - scale->low) * 1e-6)
			break;
		fprintf(file,
			"<line class=grid x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
			"<text x=-8 y=\"%.2f%%\" dy=4 text-anchor=end>",
			y, y, y);
		html__text(file, plot__tick_text(value, unit).text);
		fputs("</text>\n", file);
	}
}

static void print_label(FILE *file, double x, const char *y, const char *label)
{
	fprintf(file, "<text x=\"%.2f%%\" %s text-anchor=middle>", x, y);
	html__text(file, label);
	fputs("</text>\n", file);
}

void plot__x_tick(FILE *file, double x, const char *label)
{
	fprintf(file,
		"<svg x=\"%.2f%%\" y=\"100%%\"><line class=axis y2=\"4\"/></svg>",
		x);
	print_label(file, x, "y=\"100%\" dy=18", label);
}

void plot__rule(FILE *file, double x, const char *label)
{
	fprintf(file,
		"<line class=rule x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
		x, x);
	print_label(file, x, "y=-6", label);
}

void plot__begin_shape(FILE *file, const char *kind)
{
	fprintf(file,
		"<svg viewBox=\"0 0 100 100\" preserveAspectRatio=none><polyline class=%s points=\"",
		kind);
}

void plot__vertex(FILE *file, double x, double y)
{
	fprintf(file, "%.2f,%.2f ", x, 100 - y);
}

void plot__end_shape(FILE *file)
{
	fputs("\"/></svg>\n", file);
}

void plot__marker(FILE *file, size_t pen, double x, double y, const char *tip)
{
	fprintf(file, "<use href=\"#m%zu\" x=\"%.2f%%\" y=\"%.2f%%\">", pen, x,
		100 - y);
	if (tip)
		html__element(file, "title", tip);
	fputs("</use>", file);
}

void plot__legend_entry(FILE *file, size_t pen, const char *name)
{
	fprintf(file,
		"<span><svg class=s%zu aria-hidden=true><path class=line d=\"M0 6h34\"/>",
		pen);
	plot__marker(file, pen, 50, 50, NULL);
	fputs("</svg>", file);
	html__text(file, name);
	fputs("</span>", file);
}
