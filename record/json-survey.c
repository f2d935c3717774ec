/* The JSON of the record of `perfkit machine`. */
#include "record/json-kinds.h"
#include "record/survey.h"

static json_t *write_size(int64_t size)
{
	return size ? json__count(size) : NULL;
}

static json_t *write_memory(const struct survey_memory *memory)
{
	json_t *json = json_object(), *nodes = json_array();

	array_for_each(node, memory->nodes, memory->nr_nodes)
		json_array_append_new(
			nodes, json_pack("{s:I, s:o?, s:o?}", "node",
					 (json_int_t)node->number, "cpus",
					 json__string(node->cpus), "size",
					 write_size(node->size)));
	json__set(json, "total", write_size(memory->total));
	json__set(json, "available", write_size(memory->available));
	json__set(json, "swap",
		  memory->total ? json__count(memory->swap) : NULL);
	json__set(json, "limit", write_size(memory->limit));
	json__set(json, "nodes", nodes);
	return json;
}

static void read_memory(struct survey_memory *memory, const json_t *json)
{
	json_t *node;
	size_t i;

	memory->total = json__get_count(json, "total", 0);
	memory->available = json__get_count(json, "available", 0);
	memory->swap = json__get_count(json, "swap", 0);
	memory->limit = json__get_count(json, "limit", 0);
	json_array_foreach(json_object_get(json, "nodes"), i, node)
		array_push(memory->nodes, memory->nr_nodes,
			   (struct survey_node){
				   .number = json__get_count(node, "node", 0),
				   .size = json__get_count(node, "size", 0),
				   .cpus = json__get_text(node, "cpus") });
}

static json_t *write_noise(const struct survey_noise *noise)
{
	json_t *json = json_object(), *cpus = json_array();

	array_for_each(cpu, noise->cpus, noise->nr_cpus) {
		json_t *entry = json_object();

		json__set(entry, "cpu", json__count(cpu->cpu));
		json__set(entry, "busy", json__figure(cpu->busy));
		json__set(entry, "reference", json__figure(cpu->reference));
		json__set(entry, "wander", json__figure(cpu->wander));
		json_array_append_new(cpus, entry);
	}
	json__set(json, "steal", json__figure(noise->steal));
	json__set(json, "busy", json__figure(noise->busy));
	json__set(json, "clock_cost", json__figure(noise->clock_cost));
	json__set(json, "cpus", cpus);
	return json;
}

static void read_noise(struct survey_noise *noise, const json_t *json)
{
	json_t *cpu;
	size_t i;

	noise->steal = json__get_number(json, "steal");
	noise->busy = json__get_number(json, "busy");
	noise->clock_cost = json__get_number(json, "clock_cost");
	json_array_foreach(json_object_get(json, "cpus"), i, cpu)
		array_push(noise->cpus, noise->nr_cpus,
			   (struct cpu_noise){
				   .cpu = json__get_count(cpu, "cpu", 0),
				   .busy = json__get_number(cpu, "busy"),
				   .wander = json__get_number(cpu, "wander"),
				   .reference = json__get_number(cpu,
								 "reference"),
			   });
}

static json_t *write_advice(const struct survey *survey)
{
	json_t *list = json_array();

	array_for_each(advice, survey->advice, survey->nr_advice)
		json_array_append_new(
			list, json_pack("{s:o, s:o, s:o?}", "code",
					json__string(advice->code), "text",
					json__string(advice->text), "command",
					json__string(advice->command)));
	return list;
}

static const char *read_advice(struct survey *survey, const json_t *list)
{
	json_t *entry;
	size_t i;

	json_array_foreach(list, i, entry) {
		const struct advice advice = {
			.code = json__get_text(entry, "code"),
			.text = json__get_text(entry, "text"),
			.command = json__get_text(entry, "command"),
		};

		if (!advice.code || !advice.text)
			return "its advice lacks a code or a text";
		array_push(survey->advice, survey->nr_advice, advice);
	}
	return json_is_array(list) ? NULL : "it has no list of advice";
}

void survey_json__read_hardware(struct survey *survey, const json_t *json)
{
	const json_t *cpu = json_object_get(json, "cpu") ?: json;
	const json_t *caches = json_object_get(json, "caches");
	json_t *entry;
	size_t i;

	survey->arch = json__get_text(cpu, "arch");
	survey->online = json__get_text(cpu, "online");
	survey->hypervisor = json__get_text(cpu, "hypervisor");
	json_array_foreach(json_object_get(cpu, "cores"), i, entry)
		array_push(survey->cores, survey->nr_cores,
			   (struct survey_core){
				   json__get_text(entry, "name") ?:
					   json__get_text(entry, "codename"),
				   json__get_text(entry, "id"),
				   json__get_text(entry, "cpus"),
				   json__get_text(entry,
						  "microarchitecture") });
	survey->line_size = json__get_count(
		json, "line_size",
		json__get_count(json_array_get(caches, 0), "line_size", 0));
	json_array_foreach(caches, i, entry)
		array_push(survey->caches, survey->nr_caches,
			   (struct survey_cache){
				   json__get_text(entry, "name"),
				   json__get_count(entry, "size", 0),
				   json__get_count(entry, "instances", 0) });
}

json_t *survey_json__write(const struct record *record)
{
	const struct survey *survey = record->survey;
	json_t *json = json__record("machine"), *cpu = json_object();
	json_t *settings = json__fields(&survey->settings);

	cpuid_json__write(cpu, &survey->whole_cpu);
	json__set(settings, "vulnerabilities",
		  json__fields(&survey->vulnerabilities));
	json__set(json, "label", json__string(record->label));
	json__set(json, "cpu", cpu);
	json__set(json, "caches", caches_json__write(&survey->whole_caches));
	json__set(json, "memory", write_memory(&survey->memory));
	json__set(json, "settings", settings);
	json__set(json, "noise",
		  survey->noise.nr_cpus ? write_noise(&survey->noise) : NULL);
	json__set(json, "advice", write_advice(survey));
	return json;
}

const char *survey_json__read(struct survey *survey, const json_t *json)
{
	const json_t *settings = json_object_get(json, "settings");
	const json_t *states = json_object_get(settings, "vulnerabilities");

	if (json_object_size(settings) + json_object_size(states) > NAMES_MAX)
		return TOO_MANY("settings");
	survey_json__read_hardware(survey, json);
	read_memory(&survey->memory, json_object_get(json, "memory"));
	survey->settings = json__read_fields(settings);
	survey->vulnerabilities = json__read_fields(states);
	read_noise(&survey->noise, json_object_get(json, "noise"));
	return read_advice(survey, json_object_get(json, "advice"));
}
