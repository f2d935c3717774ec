/* What a piece of text means to its reader. Each medium chooses its look. */
#ifndef PERFKIT_UI_STYLE_H
#define PERFKIT_UI_STYLE_H

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_BAD,
	STYLE_NOTICE,
	STYLE_ACCENT,
	NR_STYLES,
};

#endif
