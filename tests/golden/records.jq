# The made-up records of the golden tests. Each line printed is "FILE<tab>RECORD".
# Figures are the same on every machine, and those that are compared have no ties.

def file($name; records): records | "\($name).jsonl\t\(if type == "string" then . else tojson end)";

def x86: {
	kernel: "6.1.0", kernel_build: "#1 SMP", boot: "00aa", arch: "x86", cpuid: "GenuineIntel-6-8F-8",
	cpu_name: "Some CPU", online: "0-7", cpus: "0-3", hypervisor: "KVM", clocksource: "tsc",
	governor: null, cpuidle: "intel_idle/menu", smt: "on", thp: "madvise", mitigations: "2 mitigated",
	policy: "other", sched_ext: null, cpu_quota: null
};
def arm: x86 + {
	kernel: "6.12.3", arch: "arm64", cpuid: "0x00000000410fd0c0", cpu_name: null, cpus: "5",
	hypervisor: null, governor: "performance", cpu_quota: 1.5, later_fact: "yes"
};

# Up to 1% above $value, and different for each $i below 101.
def vary($value; $i): $value * (10000 + $i * 37 % 101) | floor / 10000;

def metric($unit; $better; $value):
	{unit: $unit, better: $better, value: $value, runs: [$value * 0.875, $value, $value * 1.25]};
def latency($value): metric("ns"; "lower"; $value) +
	{min: ($value / 2), p50: $value, p90: ($value * 1.5), p99: ($value * 2), p999: ($value * 4), max: ($value * 8)};

def record($benchmark; $params; $metrics): {
	format: 1, kind: "bench", perfkit: "0.0.9", time: "2025-03-01T10:00:00Z", benchmark: $benchmark,
	workload: 1, label: null, invocation: "only", status: "ok", params: $params, machine: x86,
	rounds: 300, dropped: 2, elapsed: 5000000, warnings: [], headline: ($metrics | keys_unsorted[0]),
	metrics: $metrics, detail: {pid: 7, steal: 0.5}
};
def wake($threads; $value): record("futex/wake"; {threads: $threads, shared: false};
	{wake: latency($value), preemptions: metric("count"; null; $value / 1024)});
def hash($threads; $value): record("futex/hash"; {threads: $threads, futexes: 1024};
	{rate: (metric("ops/s"; "higher"; $value) + {threads: [$value]}), spread: metric("%"; "lower"; $value / 262144)});
def copy($function; $size; $value): record("mem/memcpy"; {function: $function, size: $size};
	{bandwidth: metric("B/s"; "higher"; $value)});
def other($params; $value): record("made/up"; $params; {cost: metric("ns"; "lower"; $value)});
def without_figure($status): .status = $status | del(.metrics, .headline);
def warned($code; $text): .warnings += [{code: $code, text: $text}];

# $count invocations of f, which gets the figure as its input.
def invocations($count; $value; f): range($count) as $i | vary($value; $i) | f | .invocation = "i\($value)-\($i)";

def with_histogram($scale): .metrics[.headline].histogram =
	([[1024, 3], [1152, 40], [1280, 150], [1536, 60], [2048, 9], [4096, 30], [4608, 7], [65536, 1]] | map(.[0] *= $scale));

def matrix($count; $near): record("cache/c2c"; {parallel: false}; {latency: latency(60), llc: latency(20)}) |
	[range($count) | . * 2] as $cpus | .metrics.latency.matrix = {cpus: $cpus, values: [$cpus[] as $a | [$cpus[] |
		if . == $a then null elif (. / $near | floor) == ($a / $near | floor) then 20 + $a / 4 else 90 + . / 2 end]]};

def cache_curve($huge; $scale): range(12; 26) | pow(2; .) as $size |
	record("cache/latency"; {size: $size}; {latency: latency($scale *
		if $size <= 32768 then 1 elif $size <= 524288 then 4 elif $size <= 8388608 then 16 else 96 end)}) |
	.detail += {huge_pages: $huge, caches: [{name: "L1d", size: 32768}, {name: "L1i", size: 32768},
		{name: "L2", size: 1048576}, {name: "L4", size: 1073741824}]};

def paired($index; $side; $name): .invocation = "c0ffee" | .label = $name |
	.pair = {index: $index, side: $side, name: $name, threshold: 5};
def pairs($count; $names; f): range($count) as $i | range($names | length) as $side |
	{i: ($i * (2 * $side + 1) + $side), side: $side} | f | paired($i; $side; $names[$side]);

def suite($wake1; $wake8; $wake64; $rate):
	invocations(8; $wake1; wake(1; .)), invocations(8; $wake8; wake(8; .)),
	invocations(8; $wake64; wake(64; .)), invocations(8; $rate; hash(4; .));

def dated($day): .time = (1735725600 + $day * 86400 | todate) | .invocation = "day\($day)";

def saved_row: {
	benchmark: "made/up", workload: 3, params: {threads: 2, idle: 50000}, new_params: {threads: 4, idle: 50000},
	metric: "cost", unit: "ns", better: "lower", side: 1, old_name: "before", new_name: "after", old: 1500,
	new: 1800, n_old: 9, n_new: 11, basis: "pairs", change: 20, low: 15.5, high: 24.5, p: 0.004,
	verdict: "worse", provisional: false, too_few: false, needed: null
};
def saved_comparison: {
	format: 1, kind: "comparison", perfkit: "0.0.9", time: "2025-03-02T10:00:00Z", interleaved: true,
	threshold: 3, invocation: "c0ffee", seed: 7, interrupted: false, later_key: [1],
	sides: [
		{name: "before", records: 9, machine: x86, steal: 0.5, warnings: [], command: "run --old"},
		{name: "after", records: 11, machine: (x86 + {kernel: "6.2.0"}), steal: 12, command: "run <new> | cat",
			warnings: [{code: "steal", text: "the hypervisor was busy", count: 4}]}],
	rows: [saved_row,
		saved_row + {metric: "cost.p99", change: 4, low: -1, high: 9, p: 0.2, verdict: "unsure", needed: 40, basis: "invocations"},
		saved_row + {metric: "rate", unit: "ops/s", better: "higher", verdict: "better", new_benchmark: "made/other"},
		saved_row + {metric: "hops", unit: "count", better: null, verdict: "changed", later_key: 1},
		saved_row + {metric: "rare", low: null, high: null, verdict: "unsure", too_few: true, n_old: 2, n_new: 2},
		saved_row + {metric: "none", old: 0, change: null, low: null, high: null, p: null, verdict: "unsure"}],
	unmatched: [{benchmark: "made/gone", workload: 1, params: {size: 4096}, name: "before", lost: true, reason: "missing from after"}]
};

file("single"; wake(8; 1280) | with_histogram(1)),
file("trials"; range(7) as $i | wake(8; vary(1280; $i)) | with_histogram(1)),
file("trials-slow"; range(7) as $i | wake(8; vary(2560; $i)) | with_histogram(2) | .invocation = "slow"),
file("sweep"; (1, 2, 4, 8, 16, 32) as $t | wake($t; 700 * $t + 300), hash($t; 4000000 / $t | floor)),
file("grid"; ("default", "movsq") as $f | (4096, 65536, 1048576) as $s | copy($f; $s; ($f | length) * 1e9 + $s * 2000)),
file("choices"; ("none", "rotate", "one") as $pin | other({pin: $pin, idle: 50000, quiet: true}; ($pin | length) * 250000)),
file("linear"; range(5) as $n | ("a", "b") as $name | other({depth: $n, ratio: 0.25}; 100 + $n * 10 + ($name | explode[0] - 97) * 35) | .label = $name),
file("steps"; cache_curve(true; 1)),
file("steps-labels"; (cache_curve(true; 1) | .label = "huge"),
	(cache_curve(false; 1.5) | .label = "small" | .detail.caches += [{name: "L3", size: 131072}])),
file("histograms"; (1, 2) as $t | wake($t; 1280 * $t) | with_histogram($t)),
file("matrix"; matrix(4; 4) | with_histogram(1 / 32)),
file("matrix-medium"; matrix(16; 16)),
file("matrix-large"; matrix(70; 64)),
file("old"; suite(1000; 8000; 64000; 2000000)),
file("new"; suite(1000.7; 9600; 48000; 2041000) | .machine.kernel = "6.2.0"),
file("newer"; suite(700; 8003; 64007; 3000000) | .machine = arm),
file("labels"; (invocations(6; 1000; wake(8; .)) | .label = "base"), (invocations(6; 1300; wake(8; .)) | .label = "patched"),
	(invocations(6; 800; wake(8; .)) | .label = "tuned"), hash(4; 1000000)),
file("few-old"; invocations(2; 1000; wake(8; .))),
file("few-new"; invocations(2; 2000; wake(8; .))),
file("noisy"; range(8) as $i | wake(1; 851 + 47 * $i) | .invocation = "n\($i)"),
file("workloads"; (1, 2) as $w | wake(8; 1000 * $w) | .workload = $w | .params.note = "a-4"),
file("renamed"; invocations(6; 1000; wake(8; .)) | .metrics |= {other: .wake} | .headline = "other"),
file("many-kernels"; range(14) as $day | wake(8; vary(1000; $day)) | dated($day) | .machine.kernel = "6.\($day).0"),
file("ramp"; [1, 1, 1.6, 3, 3.6, 6, 12, 12.5, 12.5] | to_entries[] | record("cache/latency"; {size: pow(2; 14 + .key)}; {latency: latency(.value)}) |
	.detail.caches = [{name: "L1d", size: 49152}, {name: "L2", size: 524288}]),
file("zero"; invocations(7; 1000; wake(8; .)) | .metrics.wake.value = 0),
file("pairs"; pairs(10; ["old", "new"]; wake(8; vary(1000 + 150 * .side; .i)))),
file("pairs-three"; pairs(10; ["a", "b", "c"]; . as $p | (1, 4) as $t | wake($t; vary([1000, 1201, 803][$p.side] * $t; $p.i))) |
	.pair.metrics = "wake.p99" | .rounds = 500),
file("pairs-params"; pairs(8; ["old", "new"]; wake(8 + 8 * .side; vary(1000 + 901 * .side; .i)))),
file("pairs-benchmarks"; pairs(8; ["old", "new"]; if .side == 0 then wake(8; vary(1000; .i)) else other({}; vary(601; .i)) end)),
file("comparison"; saved_comparison),
file("history"; range(24) as $day | (wake(8; vary(if $day < 10 then 1000 else 1300 end; $day)), hash(4; vary(2000000; $day))) | dated($day) |
	.machine.kernel = ["6.1.0", "6.2.0", "6.3.0-rc1"][$day / 10 | floor] | .workload = if $day < 16 then 1 else 2 end),
file("history-short"; (range(3) as $i | wake(8; vary(1000; $i)) | dated(30)), (wake(8; 900) | del(.time)),
	(wake(2; 500) | .time = "2025-02-01 12:30:00.25+0200" | del(.machine))),
file("problems"; wake(1; 1000), (wake(1; 1) | without_figure("interrupted")), (wake(2; 2000) | .status = "interrupted"),
	(wake(4; 1) | .metrics.wake.value = null), (hash(4; 1) | without_figure("skipped") | .reason = "the kernel lacks it")),
file("warnings"; range(6) as $i | wake(8; vary(1000; $i)) | .invocation = "w\($i)" | .detail.steal = 10 + $i | .machine.kernel = "6.\($i).0" |
	warned("steal"; "the hypervisor was busy") | if $i < 2 then warned("later_code"; "something else") else . end),
file("machines"; (wake(8; 1000) | .label = "x86"), (wake(8; 1500) | .label = "arm" | .machine = arm), (wake(8; 1700) | .label = "bare" | del(.machine))),
file("mismatched"; (wake(1; 1000) | .workload = 2), (wake(8; 8000) | .metrics.wake.unit = "cycles/B"), (wake(64; 100) | .metrics.wake.better = "higher"),
	(hash(4; 1) | without_figure("skipped") | .reason = "the kernel lacks it"), other({}; 5)),
file("mixed-units"; wake(8; 1000), (wake(8; 3) | .metrics.wake.unit = "count")),
file("units"; record("made/units"; {}; {
	tiny: metric("ns"; "lower"; 0.25), long: metric("ns"; "lower"; 9e10), rate: metric("ops/s"; "higher"; 12), bytes: metric("B/s"; "higher"; 2048),
	cycles: metric("cycles/B"; "lower"; 0.125), share: metric("%"; null; 40), debt: metric("count"; "lower"; -8)})),
file("unknown"; (record("later/thing"; {mode: "a b", list: [1, 2], nested: {z: 1, a: null}, gone: null, stride: 8192, "write-size": 1024, chunk: 512};
	{energy: (metric("J/op"; "lower"; 2.5) + {later_key: {deep: [true]}}), plain: {value: 3}}) | .later_key = "kept" | .detail.later = [1.5]),
	{format: 1, kind: "later", anything: {at: "all"}},
	{format: 1, kind: "bench", benchmark: "least", workload: 1, status: "ok", params: {}, headline: "t", metrics: {t: {unit: "ns", value: 5}}}),
file("text"; ("=1+1", "<b>&\"x\", 'y'", "a|b *c* `d` [e]_", "tab\there\u001b[31m\nnext", "größe 日本") as $text |
	other({note: $text}; 100 + ($text | length)) | .label = $text | .machine.cpu_name = $text | warned("x"; $text)),
file("other-kinds"; {format: 1, kind: "cpuid", cores: []}, {format: 1, kind: "test", suite: "s", status: "ok"}),
file("damaged"; invocations(8; 1000; wake(1; .)), "{\"format\": 1, \"kind\": \"ben", "plain words", (wake(1; 1) |
	del(.benchmark), .status = "fine", .time = "2025-02-30", del(.params), .workload = 1.5, .pair = {index: 1}, del(.metrics.wake.unit), .metrics.wake.better = "up")),
file("damaged-more"; wake(1; 1000), (wake(1; 1) | .metrics.preemptions.value = "3", del(.format), .kind = "bunch", .pair = {side: 0}),
	(saved_comparison | del(.rows), del(.rows[0].verdict)), (range(6) | "?")),
file("future"; wake(1; 1) | .format = 2 | .perfkit = "9.0"),
file("array"; [wake(1; 1)]),
file("words"; "only words")
