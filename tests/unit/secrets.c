/* What is masked, and what must stay readable. */
#include <stdlib.h>

#include "tests/unit/suites.h"
#include "util/text.h"

static void check_masked(const char *text, const char *expected)
{
	char *masked = secrets__mask(text);

	CHECK_STR(masked, expected);
	CHECK_STR(secrets__mask(expected), NULL);
	free(masked);
}

static void test_masked(void)
{
	static const char *const cases[][2] = {
		{ "API_TOKEN=abc true", "API_TOKEN=*** true" },
		{ "PGPASSWORD='a b'\"c d\" psql", "PGPASSWORD=*** psql" },
		{ "A_SECRET=a\\ b;x", "A_SECRET=***;x" },
		{ "STRIPE_KEY=abc DB_PASS=abc", "STRIPE_KEY=*** DB_PASS=***" },
		{ "SECRET_KEY_BASE=abc", "SECRET_KEY_BASE=***" },
		{ "x --api-key abc -n 5", "x --api-key *** -n 5" },
		{ "x --Password=123456|y", "x --Password=***|y" },
		{ "x -Ddb.password=abc", "x -Ddb.password=***" },
		{ "'x --token abc' isn't run", "'x --token ***' isn't run" },
		{ "'x --token2 'a b'' failed", "'x --token2 ***' failed" },
		{ "http://h/?access_token=abc&n=1",
		  "http://h/?access_token=***&n=1" },
		{ "redis://:abc@h:1/0", "redis://:***@h:1/0" },
		{ "pg://me:a@b@h/x", "pg://me:***2@h/x" },
		{ "pg://me:a/b@h/x", "pg://me:***3@h/x" },
		{ "https://0123456789abcdefghij@h", "https://***4@h" },
		{ "curl -u 'me:abc' h", "curl -u 'me:***' h" },
		{ "-H 'Authorization: Bearer abc' h",
		  "-H 'Authorization: ***' h" },
		{ "-d '{\"passwd\": \"a\\\"b\"}'",
		  "-d '{\"passwd\": \"***\"}'" },
		{ "password: a b\nn: 1", "password: ***\nn: 1" },
		{ "x --cookie \\\n abc", "x --cookie \\\n ***" },
		{ "B_TOKEN='abc", "B_TOKEN=***" },
		{ "mysql -u me -pabc db", "mysql -u me -p*** db" },
		{ "mysqlslap -p'abc'", "mysqlslap -p***5" },
		{ "redis-benchmark -p 6379 -a abc -t set",
		  "redis-benchmark -p 6379 -a *** -t set" },
		{ "valkey-cli -a  abc", "valkey-cli -a  ***" },
		{ "memtier_benchmark --authenticate=abc",
		  "memtier_benchmark --authenticate=***" },
		{ "sshpass -p abc ssh -p 2222 h",
		  "sshpass -p *** ssh -p 2222 h" },
		{ "ab -A me:abc h", "ab -A me:*** h" },
		{ "curl --proxy-user=me:abc", "curl --proxy-user=me:***" },
		{ "Server=h;Pwd=abc;Uid=me", "Server=h;Pwd=***;Uid=me" },
		{ "http://h/?n=1&X-Amz-Signature=abc",
		  "http://h/?n=1&X-Amz-Signature=***" },
		{ "bind_password = abc", "bind_password = ***" },
		{ "{'a_secret': 'abc'}", "{'a_secret': '***'}" },
		{ "\"{\\\"b_secret\\\": \\\"a b\\\"}\"",
		  "\"{\\\"b_secret\\\": \\\"***\\\"}\"" },
		{ "sh -c \"D_TOKEN=\\\"a b\\\" x\"",
		  "sh -c \"D_TOKEN=*** x\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		check_masked(cases[i][0], cases[i][1]);
}

static void test_kept(void)
{
	static const char *const texts[] = {
		"sort --key=2,2n --key 300",
		"x --max-tokens 4096 tokenizer=fast",
		"API_TOKEN=$T x --token \"$(cat f)\" --secret={s}",
		"PASSWORD_FILE=/run/x psql --no-password db",
		"x --password --verbose USE_TOKEN=1 PWD=/home",
		"docker run -u 1000:1000 x",
		"mysql -p db -P3306; mkdir -pv x",
		"redis-cli ping && cp -a old new",
		"http://h:8080/a@b ssh://git@h http://[::1]/@a",
		"ParseToken: time",
		"--- PASS: BenchmarkParse",
		"--token needs a value",
		"x --token",
		"grep -A 3 x; initdb --auth=trust",
		"\"token\\",
		"TOKEN= -u ",
	};

	array_for_each(text, texts, ARRAY_SIZE(texts))
		CHECK_STR(secrets__mask(*text), NULL);
}

static void test_values_stay_apart(void)
{
	check_masked("C_TOKEN=abc x", "C_TOKEN=*** x");
	check_masked("C_TOKEN=def x", "C_TOKEN=***2 x");
	check_masked("C_TOKEN=abc y", "C_TOKEN=*** y");
	CHECK_STR(secret__mask_value("C_TOKEN", "def"), "***2");
	CHECK_STR(secret__mask_value("commit", "def"), NULL);
}

const struct test_suite suite_secrets = {
	.name = "Secrets",
	.cases =
		(const struct test_case[]){
			{ "Their values are masked", test_masked },
			{ "Other text is kept", test_kept },
			{ "Different values stay apart",
			  test_values_stay_apart },
			{ 0 },
		},
};
