/* Patterns and mapfiles match as they do in perf. */
#include <stdlib.h>

#include "arch/id.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"

#define HEADER "Family-model,Version,Filename,EventType\n"

static bool matches(const char *text, const char *id_text)
{
	struct id_pattern pattern;
	struct phrase problem;
	struct cpu_id id;
	bool result;

	CHECK(cpu_id__parse(&id, id_text));
	CHECK(id_pattern__compile(&pattern, text, &problem));
	result = id_pattern__matches(&pattern, &id);
	id_pattern__exit(&pattern);
	return result;
}

static void test_patterns(void)
{
	CHECK(matches("GenuineIntel-6-(97|9A)", "GenuineIntel-6-9A-3"));
	CHECK(matches("GenuineIntel-6-55", "GenuineIntel-6-55"));
	CHECK(matches("GenuineIntel-6-55-[01234]", "GenuineIntel-6-55-4"));
	CHECK(!matches("GenuineIntel-6-55-[01234]", "GenuineIntel-6-55-7"));
	CHECK(!matches("GenuineIntel-6-55-[01234]", "GenuineIntel-6-55"));
	CHECK(!matches("GenuineIntel-6-5", "GenuineIntel-6-55-4"));
	CHECK(!matches("GenuineIntel-6-9a", "GenuineIntel-6-9A-3"));
	/* The dash of a range makes three, so a stepping is expected. */
	CHECK(!matches("GenuineIntel-6-5[0-9]", "GenuineIntel-6-55-4"));
	CHECK(!matches("0x410fd0c0", "GenuineIntel-6-55-4"));
	CHECK(!matches(".*", "0x410fd0c0"));
}

static void test_malformed_patterns(void)
{
	static const char *const malformed[] = {
		"", "(", "[a", "0x", "0xzz", "(a)\\1", "((a{99}){99}){99}"
	};
	struct id_pattern pattern;
	struct phrase problem;

	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++)
		CHECK(!id_pattern__compile(&pattern, malformed[i], &problem));
}

/* The file's name, "none" or "refused". */
static struct phrase look_up(const char *mapfile, const char *id_text)
{
	struct cpu_id id;
	struct mapfile_query query = { .id = &id };
	struct phrase answer = { "refused" };
	struct lines lines;

	CHECK(cpu_id__parse(&id, id_text));
	fixture__lines(&lines, mapfile);
	if (!mapfile__look_up(&lines, &query, 1))
		answer = phrase("%s", query.filename ? query.filename : "none");
	lines__close(&lines);
	free(query.filename);
	return answer;
}

static void test_first_match(void)
{
	static const char mapfile[] = HEADER
		"# a comment\n\n"
		"AuthenticAMD-25-([245][[:xdigit:]]|[[:xdigit:]]),v1,zen3,core\r\n"
		"AuthenticAMD-25-[[:xdigit:]]+,v1,zen4,core\n"
		"  Shanghai  -7-3B,v1,lujiazui,core\n"
		"0x00000000412fd0c0,v1,late,core\n"
		"\"0x00000000410fd0c0\",\"v1\",\"early\",\"core\"";

	CHECK_STR(look_up(mapfile, "AuthenticAMD-25-1-1").text, "zen3");
	CHECK_STR(look_up(mapfile, "AuthenticAMD-25-11-1").text, "zen4");
	CHECK_STR(look_up(mapfile, "AuthenticAMD-26-1-1").text, "none");
	CHECK_STR(look_up(mapfile, "Shanghai-7-3B-0").text, "lujiazui");
	CHECK_STR(look_up(mapfile, "0x411fd0c3").text, "early");
	CHECK_STR(look_up(mapfile, "0x412fd0c0").text, "late");
}

static void test_damage(void)
{
	CHECK_STR(look_up(HEADER, "0x1").text, "refused");
	CHECK_STR(
		look_up("Family-model,Filename,Version,EventType\n0x1,a,v1,core\n",
			"0x1")
			.text,
		"refused");
	CHECK_STR(look_up(HEADER "0x1;v1;a;core\n", "0x1").text, "refused");
	CHECK_STR(look_up(HEADER "0x1,v1,a,core\n(,v1,b,core\n", "0x1").text,
		  "refused");
	CHECK_STR(look_up("0x1,v1,a,core\n0x1,v1,b,core\n", "0x1").text, "b");
}

const struct test_suite suite_mapfiles = {
	.name = "Mapfiles",
	.cases =
		(const struct test_case[]){
			{ "Patterns match as in perf", test_patterns },
			{ "Malformed patterns are refused",
			  test_malformed_patterns },
			{ "The first matching row wins", test_first_match },
			{ "Damaged files are refused", test_damage },
			{ 0 },
		},
};
