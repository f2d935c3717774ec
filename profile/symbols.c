/*
 * The symbol tables of ELF files and of the kernel. Each is read when a sample
 * first needs it. Files are read and not mapped, since one may shrink
 * meanwhile.
 */
#include "profile/internal.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"

#define DEBUG_DIRECTORY "/usr/lib/debug/.build-id/"
#define DELETED " (deleted)"
#define KALLSYMS_MAX (256 * MIB)
/* The kernel gives no sizes, and has code without names between its modules. */
#define LONGEST_KERNEL_FUNCTION ((uint64_t)(256 * KIB))

struct object {
	const char *path;
	uint64_t inode;
	bool is_read;
	GElf_Phdr *segments;
	size_t nr_segments;
	uint64_t *
		returns; /* the offsets that system calls return to, in order */
	size_t nr_returns;
	char *names; /* that the symbols point into */
	struct symbol *symbols; /* by address */
	size_t nr_symbols;
	struct symbol unnamed;
};

static const struct {
	GElf_Half machine;
	const char *bytes;
	size_t size;
} call_instructions[] = {
	{ EM_X86_64, "\x0f\x05", 2 },
	{ EM_AARCH64, "\x01\x00\x00\xd4", 4 },
	{ EM_RISCV, "\x73\x00\x00\x00", 4 },
};

/* Of several names for one address, the likeliest to be known comes first. */
static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (!a->size - !b->size)					   ?:
		       (int)strspn(a->raw, "_") - (int)strspn(b->raw, "_") ?:
		       (int)strlen(a->raw) - (int)strlen(b->raw)	   ?:
		       strcmp(a->raw, b->raw);
}

/* Keeps one name for each address. One without a size reaches to the next. */
static void sort_symbols(struct object *object)
{
	struct symbol *last = object->symbols;

	if (!last)
		return;
	qsort(last, object->nr_symbols, sizeof(*last), by_address);
	array_for_each(symbol, object->symbols, object->nr_symbols) {
		if (symbol->start == last->start)
			continue;
		last->size = last->size ?: symbol->start - last->start;
		*++last = *symbol;
	}
	object->nr_symbols = last + 1 - object->symbols;
}

static int holds(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct symbol *symbol = element;

	if (address < symbol->start)
		return -1;
	return address - symbol->start >= symbol->size;
}

static struct symbol *symbol_at(struct object *object, uint64_t address)
{
	if (!object->nr_symbols)
		return &object->unnamed;
	return bsearch(&address, object->symbols, object->nr_symbols, sizeof(*object->symbols), holds) ?:
		       &object->unnamed;
}

/* The data of the next section of this @type after *@section, or NULL. */
static Elf_Data *next_section(Elf *elf, Elf_Scn **section, GElf_Word type,
			      GElf_Shdr *header)
{
	while ((*section = elf_nextscn(elf, *section)))
		if (gelf_getshdr(*section, header) && header->sh_type == type)
			return elf_getdata(*section, NULL);
	return NULL;
}

/* Not by elf_strptr(), which would bring zlib into a static binary. */
static bool read_table(struct object *object, Elf *elf, GElf_Word type)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Sym entry;
	Elf_Data *table = next_section(elf, &section, type, &header);
	const Elf_Data *names =
		table ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) :
			NULL;

	if (!names || !names->d_buf)
		return false;
	free(object->names);
	object->names = memcpy(xcalloc(names->d_size + 1, 1), names->d_buf,
			       names->d_size);
	for (int i = 0; gelf_getsym(table, i, &entry); i++)
		if (GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_size &&
		    entry.st_shndx != SHN_UNDEF &&
		    entry.st_name < names->d_size &&
		    object->names[entry.st_name])
			array_push(object->symbols, object->nr_symbols,
				   (struct symbol){
					   .start = entry.st_value,
					   .size = entry.st_size,
					   .raw = object->names + entry.st_name,
					   .object = object->unnamed.object });
	return object->nr_symbols;
}

/* Where its debug file would be, by its build id. Allocated, or NULL. */
static char *debug_path(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	Elf_Data *data;
	GElf_Nhdr note;
	char *path = NULL;

	while (!path && (data = next_section(elf, &section, SHT_NOTE, &header)))
		for (size_t at = 0, name, id;
		     !path &&
		     (at = gelf_getnote(data, at, &note, &name, &id));) {
			const uint8_t *bytes = data->d_buf;

			if (note.n_type != NT_GNU_BUILD_ID ||
			    note.n_namesz != sizeof(ELF_NOTE_GNU))
				continue;
			path = xstrdup(DEBUG_DIRECTORY);
			for (size_t i = 0; i < MIN(note.n_descsz, 64); i++)
				text__append(&path, "%02x%s", bytes[id + i],
					     i ? "" : "/");
			text__append(&path, ".debug");
		}
	return path;
}

/* NULL unless it is a plain file. Either way, close *@fd afterwards. */
static Elf *open_elf(const char *path, int *fd, struct stat *status)
{
	*fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (*fd < 0 || fstat(*fd, status) || !S_ISREG(status->st_mode) ||
	    elf_version(EV_CURRENT) == EV_NONE)
		return NULL;
	return elf_begin(*fd, ELF_C_READ, NULL);
}

static bool read_debug_file(struct object *object, Elf *stripped)
{
	char *path = debug_path(stripped);
	struct stat status;
	int fd = -1;
	Elf *elf = path ? open_elf(path, &fd, &status) : NULL;
	const bool found = elf && read_table(object, elf, SHT_SYMTAB);

	elf_end(elf);
	file__close(&fd);
	free(path);
	return found;
}

static void find_returns(struct object *object, Elf *elf,
			 const GElf_Phdr *segment)
{
	const Elf_Data *code = elf_getdata_rawchunk(
		elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_BYTE);
	GElf_Ehdr header;

	if (!code || !code->d_buf || !gelf_getehdr(elf, &header))
		return;
	array_for_each(call, call_instructions, ARRAY_SIZE(call_instructions)) {
		const char *start = code->d_buf, *at = start;

		while (call->machine == header.e_machine &&
		       (at = memmem(at, code->d_size - (at - start),
				    call->bytes, call->size))) {
			at += call->size;
			array_push(object->returns, object->nr_returns,
				   segment->p_offset + (at - start));
		}
	}
}

/* Returns why some of its code has no name, or NULL. */
static const char *read_symbols(struct object *object, Elf *elf)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			array_push(object->segments, object->nr_segments,
				   segment);
	array_for_each(code, object->segments, object->nr_segments)
		find_returns(object, elf, code);
	if (!object->nr_segments)
		return "is damaged, or no ELF file";
	if (read_table(object, elf, SHT_SYMTAB) || read_debug_file(object, elf))
		return NULL;
	read_table(object, elf, SHT_DYNSYM);
	return "is stripped, so some of its code has no name; build it with symbols, or install its debug package";
}

static void read_file(struct object *object)
{
	const char *why =
		"was deleted or replaced, or cannot be read, so its code has no names; keep it in place until the run ends";
	struct stat status;
	int fd;
	Elf *elf = open_elf(object->path, &fd, &status);

	/* An overlay may put its own number in the upper bits. */
	if (elf && (uint32_t)status.st_ino == (uint32_t)object->inode)
		why = read_symbols(object, elf);
	if (why)
		object->unnamed.why_unnamed =
			intern_format("%s %s.", object->unnamed.object, why);
	sort_symbols(object);
	elf_end(elf);
	file__close(&fd);
}

static const char *name_of_file(const char *path)
{
	const char *name = strrchr(path, '/') + 1;

	return intern_take(xstrndup(
		name, (strstr(name, DELETED) ?: strchr(name, '\0')) - name));
}

struct object *object__find(const char *path, uint64_t inode)
{
	static struct map objects;
	const bool is_file = *path == '/' && inode;
	struct stat status = { 0 };
	/* A --prepare may build it again in the same place. */
	const int64_t changed = is_file && !stat(path, &status) ?
					status.st_ctime * NSEC_PER_SEC +
						status.st_ctim.tv_nsec :
					0;
	const uint64_t key[] = { (uintptr_t)intern(path), inode, changed };
	struct object **object = (struct object **)map__place(&objects, key,
							      sizeof(key));

	if (*object)
		return *object;
	*object = xcalloc(1, sizeof(**object));
	**object = (struct object){
		.path = intern(path),
		.inode = inode,
		.is_read = !is_file,
		.unnamed.object =
			is_file ? name_of_file(path) :
				  intern(*path == '[' ? path : "[anonymous]"),
	};
	return *object;
}

struct symbol *object__symbol(struct object *object, uint64_t offset)
{
	if (!object->is_read)
		read_file(object);
	object->is_read = true;
	array_for_each(segment, object->segments, object->nr_segments)
		if (offset - segment->p_offset < segment->p_filesz)
			return symbol_at(object, offset - segment->p_offset +
							 segment->p_vaddr);
	return &object->unnamed;
}

bool object__follows_call(const struct object *object, uint64_t offset)
{
	return object->returns &&
	       bsearch(&offset, object->returns, object->nr_returns,
		       sizeof(offset), compare_int64);
}

/* A line is "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". */
static void read_kallsyms(struct object *kernel)
{
	int fd = open("/proc/kallsyms", O_RDONLY | O_CLOEXEC);
	size_t length;
	char *rest, *line;

	kernel->names = fd < 0 ? NULL :
				 file__read_fd(fd, KALLSYMS_MAX, &length);
	file__close(&fd);
	for (rest = kernel->names; (line = strsep(&rest, "\n"));) {
		struct symbol symbol = { .start = strtoull(line, &line, 16) };

		if (!symbol.start || strlen(line) < sizeof(" t ") ||
		    !strchr("tTwW", line[1]))
			continue;
		line += strlen(" t ");
		symbol.raw = strsep(&line, "\t");
		symbol.object = intern(line) ?: kernel->unnamed.object;
		array_push(kernel->symbols, kernel->nr_symbols, symbol);
	}
	sort_symbols(kernel);
	array_for_each(symbol, kernel->symbols, kernel->nr_symbols)
		if (!symbol->size || symbol->size > LONGEST_KERNEL_FUNCTION)
			symbol->size = LONGEST_KERNEL_FUNCTION;
	if (!kernel->nr_symbols)
		kernel->unnamed.why_unnamed =
			"/proc/kallsyms hides the kernel's names; set kernel.kptr_restrict to 0, and run as root or set kernel.perf_event_paranoid to 1.";
}

struct symbol *kernel__symbol(uint64_t address)
{
	static struct object kernel;

	if (!kernel.unnamed.object)
		kernel.unnamed.object = intern(KERNEL_OBJECT);
	if (address && !kernel.is_read) {
		kernel.is_read = true;
		read_kallsyms(&kernel);
	}
	return symbol_at(&kernel, address);
}
