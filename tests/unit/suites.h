#ifndef PERFKIT_TESTS_SUITES_H
#define PERFKIT_TESTS_SUITES_H

#include "tests/unit/tests.h"

extern const struct test_suite suite_fdarray;
extern const struct test_suite suite_stats;
extern const struct test_suite suite_options;
extern const struct test_suite suite_cpu_lists;
extern const struct test_suite suite_children;
extern const struct test_suite suite_harness;
extern const struct test_suite suite_workloads;
extern const struct test_suite suite_midr;
extern const struct test_suite suite_x86_ids;
extern const struct test_suite suite_mapfiles;
extern const struct test_suite suite_caches;
extern const struct test_suite suite_records;
extern const struct test_suite suite_ranks;
extern const struct test_suite suite_verdicts;
extern const struct test_suite suite_shapes;
extern const struct test_suite suite_pastes;
extern const struct test_suite suite_gates;
extern const struct test_suite suite_authors;
extern const struct test_suite suite_counters;
extern const struct test_suite suite_noise;
extern const struct test_suite suite_locks;
extern const struct test_suite suite_histories;
extern const struct test_suite suite_evidence;
extern const struct test_suite suite_secrets;
extern const struct test_suite suite_costs;
extern const struct test_suite suite_reruns;

#endif
