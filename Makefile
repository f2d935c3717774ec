# Documentation/installing.md describes the targets and the variables.
VERSION := 0.2.0

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(shell $(CC) -print-prog-name=ar 2>/dev/null)
endif
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
STATIC := $(filter static,$(MAKECMDGOALS))
CFLAGS ?= -O2 -g $(if $(STATIC),-fno-pie -ffunction-sections -fdata-sections)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions

BUILD := $(or $(O),build)
OBJ := $(BUILD)/obj
BINARY := $(if $(O),$(O)/perfkit,perfkit)
LIBRARY := $(BUILD)/libperfkit.a

CPU := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
NATIVE_x86_64 := x86
NATIVE_aarch64 := arm64

LAYERS := builtin cli bench experiment harness ui analysis profile record arch util
SOURCES := $(sort $(filter-out arch/%/native.c,$(wildcard perfkit.c tests/unit/*.c \
	$(LAYERS:=/*.c) $(LAYERS:=/*/*.c))) \
	$(wildcard arch/$(or $(NATIVE_$(CPU)),generic)/native.c))
OBJECTS := $(SOURCES:%.c=$(OBJ)/%.o)
PAGES := $(patsubst Documentation/%.scd,%,$(wildcard Documentation/*.1.scd))
LIBRARY_PAGE := libperfkit.3

# Static archives that scripts/libraries.sh has fetched come before the system's.
FETCHED := $(wildcard build/libraries/$(CPU))

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wundef -Wvla -Wwrite-strings $(if $(filter 1,$(WERROR)),-Werror)
ALL_CPPFLAGS := -I. -Iinclude -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPERFKIT_VERSION='"$(VERSION)"' \
	$(FETCHED:%=-isystem %/include) $(CPPFLAGS)
ALL_CFLAGS := -std=gnu11 -pthread $(WARNINGS) $(CFLAGS)
STATIC_LDFLAGS := -static -s -Wl,--gc-sections,-z,noseparate-code,-T,packaging/static.ld
# Lazy binding would resolve symbols inside timed windows, on small stacks.
ALL_LDFLAGS := -Wl,-z,now $(FETCHED:%=-L%/lib) $(if $(STATIC),$(STATIC_LDFLAGS)) $(LDFLAGS)
LIBS := -lbsd $(if $(STATIC)$(FETCHED),-lmd) -ljansson -lyaml -lelf -lm $(LDLIBS)
# Loading these would slow every start, and few commands use them. Not every system has
# archives of them that link alone.
LINK_IN := $(shell echo 'int main(void) { return 0; }' | $(CC) -xc - -o /dev/null \
	-u elf_begin -u yaml_parser_load -l:libyaml.a -l:libelf.a 2>/dev/null && echo yaml elf)
BINARY_LIBS := $(foreach lib,$(LIBS),$(if $(filter $(LINK_IN:%=-l%),$(lib)),$(lib:-l%=-l:lib%.a),$(lib)))

# The map keeps the checkout's path out of the binary.
COMPILE := $(CC) $(ALL_CPPFLAGS) -ffile-prefix-map="$$PWD"=. $(ALL_CFLAGS)
LINK := $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $(BINARY) $(OBJECTS) $(BINARY_LIBS)
CHECK_LIBRARIES := scripts/check-libraries.sh $(CC) $(ALL_CPPFLAGS) $(CFLAGS) $(ALL_LDFLAGS)

# The last commit's time. A tarball has it as the time of every file.
SOURCE_DATE_EPOCH ?= $(shell test -e .git && git log -1 --format=%ct 2>/dev/null || \
	stat -c %Y Makefile)
DATED = SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH)

ifneq ($(V),1)
Q := @
ifeq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
say = @printf '  %-7s %s\n' $(1) $(2)
endif
endif
quote = '$(subst ','\'',$(1))'
escape_spaces = $(subst $() ,\ ,$(1))

all static: $(BINARY)

lib: $(LIBRARY)

$(BINARY): $(OBJECTS) $(OBJ)/link-command
	$(call say,LINK,$@)
	$(Q)$(LINK)

# One object in which only pk_ names are global, so that a program may define any other.
# It takes in fetched libraries, since the system lacks them.
$(LIBRARY): $(filter-out $(OBJ)/perfkit.o,$(OBJECTS)) $(OBJ)/link-command
	$(call say,AR,$@)
	$(Q)$(CC) -r -nostdlib $(if $(filter -flto%,$(CFLAGS)),-flto -flinker-output=nolto-rel) \
		-o $(OBJ)/libperfkit.o $(filter %.o,$^) $(FETCHED:%=-L%/lib -lbsd -lmd -ljansson -lyaml -lelf)
	$(Q)$(OBJCOPY) --wildcard --keep-global-symbol='pk_*' $(OBJ)/libperfkit.o
	$(Q)rm -f $@ && $(AR) rcsD $@ $(OBJ)/libperfkit.o

# Unless CFLAGS is given, code that is never timed is built for size, so that the static
# binary stays under 2 MB. Debuggers unwind it by the tables that -g adds.
ifeq ($(origin CFLAGS),file)
TIMED := bench/% harness/% util/% arch/reference.c arch/delay.c experiment/spawn.c
UNTIMED := $(filter-out $(TIMED),$(SOURCES)) $(wildcard bench/*.c) \
	$(patsubst %,harness/%.c,benchmark failure instructions noise plan pmu record-params \
		resources run sweep usage) \
	$(patsubst %,util/%.c,cgroup child complain date keeper number options options-scan \
		proc scratch secrets sysroot text)
$(UNTIMED:%.c=$(OBJ)/%.o): \
	FOR_SIZE := -Os -fno-asynchronous-unwind-tables -fno-unwind-tables
endif

$(OBJ)/%.o: %.c $(OBJ)/compile-command | $(OBJ)/link-command
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(FOR_SIZE) -MMD -MP -c -o $@ $<

# Each command is kept in a file, so that changing it rebuilds what it made.
ifneq ($(strip $(file <$(OBJ)/compile-command)),$(strip $(COMPILE)))
$(OBJ)/compile-command: FORCE
endif
ifneq ($(strip $(file <$(OBJ)/link-command)),$(strip $(LINK)))
$(OBJ)/link-command: FORCE
endif

$(OBJ)/compile-command:
	@mkdir -p $(@D)
	@printf '%s\n' $(call quote,$(COMPILE)) >$@

$(OBJ)/link-command: $(OBJ)/compile-command
	@$(CHECK_LIBRARIES)
	@printf '%s\n' $(call quote,$(LINK)) >$@

check-libraries:
	@$(CHECK_LIBRARIES)

# Installing and packaging

man: $(PAGES:%=$(BUILD)/man/%) $(BUILD)/man/$(LIBRARY_PAGE)

$(BUILD)/man/%: Documentation/%.scd
	$(call say,SCDOC,$<)
	@command -v scdoc >/dev/null || { echo "man pages need scdoc:" \
		"'apt install scdoc' or 'dnf install scdoc'" >&2; exit 1; }
	@mkdir -p $(@D)
	$(Q)$(DATED) scdoc <$< >$@

install: install-bin install-lib install-man

install-bin: $(BINARY)
	$(call say,INSTALL,"$(DESTDIR)$(BINDIR)/perfkit")
	$(Q)install -D -m 755 $(BINARY) "$(DESTDIR)$(BINDIR)/perfkit"
	$(Q)install -D -m 644 completion/perfkit.bash "$(DESTDIR)$(BASHDIR)/perfkit"
	$(Q)install -D -m 644 completion/perfkit.zsh "$(DESTDIR)$(ZSHDIR)/_perfkit"

install-lib: $(LIBRARY)
	$(call say,INSTALL,"$(DESTDIR)$(LIBDIR)/libperfkit.a")
	$(Q)install -D -m 644 $(LIBRARY) "$(DESTDIR)$(LIBDIR)/libperfkit.a"
	$(Q)install -D -m 644 include/perfkit.h "$(DESTDIR)$(INCLUDEDIR)/perfkit.h"
	$(Q)printf '%s\n' $(call quote,includedir=$(call escape_spaces,$(INCLUDEDIR))) \
		$(call quote,libdir=$(call escape_spaces,$(LIBDIR))) \
		$(call quote,version=$(VERSION)) $(call quote,needed=$(if $(FETCHED),-lm $(LDLIBS),$(LIBS))) | \
		cat - packaging/perfkit.pc.in | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/perfkit.pc"

install-man: man
	$(call say,INSTALL,"$(DESTDIR)$(MANDIR)/man1")
	$(Q)install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(PAGES:%=$(BUILD)/man/%)
	$(Q)install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man3" $(BUILD)/man/$(LIBRARY_PAGE)

uninstall:
	$(Q)rm -f "$(DESTDIR)$(BINDIR)/perfkit" "$(DESTDIR)$(BASHDIR)/perfkit" \
		"$(DESTDIR)$(ZSHDIR)/_perfkit" $(foreach page,$(PAGES),"$(DESTDIR)$(MANDIR)/man1/$(page)") \
		"$(DESTDIR)$(MANDIR)/man3/$(LIBRARY_PAGE)" "$(DESTDIR)$(INCLUDEDIR)/perfkit.h" \
		"$(DESTDIR)$(LIBDIR)/libperfkit.a" "$(DESTDIR)$(LIBDIR)/pkgconfig/perfkit.pc"

dist:
	$(Q)$(DATED) packaging/dist.sh $(VERSION) $(BUILD)

deb:
	$(Q)$(DATED) packaging/deb.sh $(VERSION) $(BUILD)

# Testing

UNDER_TEST := PERFKIT=$(call quote,$(abspath $(BINARY)))

test: $(BINARY) $(LIBRARY)
	$(Q)$(UNDER_TEST) tests/run.sh

renew-golden: $(BINARY)
	$(Q)$(UNDER_TEST) tests/golden/run.sh --renew

test-soak: $(BINARY)
	$(Q)$(UNDER_TEST) tests/soak.sh

test-faults: $(BINARY)
	$(Q)$(UNDER_TEST) tests/faults/run.sh

compare-peers: $(BINARY) $(LIBRARY)
	$(Q)$(UNDER_TEST) scripts/compare-peers.sh

test-guests:
	$(Q)tests/guest/run.sh

fuzz:
	$(Q)tests/fuzz/run.sh

# Linting. FILES='a.c b.sh' narrows it.

TREE := $(sort $(shell find perfkit.c $(LAYERS) .ci completion examples include packaging scripts \
	tests -type f 2>/dev/null))
FILES := $(TREE)
C_FILES := $(filter %.c %.cpp %.h,$(FILES))
SHELL_FILES := $(filter %.sh %.bash %.bats .ci/run,$(FILES))

lint: lint-format lint-includes lint-headers lint-circles lint-shell lint-tidy

format:
	$(Q)clang-format -i $(C_FILES) </dev/null

lint-format:
	$(Q)clang-format --dry-run --Werror $(C_FILES) </dev/null

lint-includes:
	$(Q)scripts/check-includes.sh $(C_FILES)

# All headers in one file, so that no two give one name to different things.
lint-headers:
	$(Q)printf '#include "%s"\n' $(filter %.h,$(TREE)) | $(COMPILE) -fsyntax-only -x c -

lint-circles: $(OBJECTS)
	$(Q)scripts/check-circles.sh $(OBJECTS) $(filter %.c %.h,$(TREE))

lint-shell:
	$(Q)$(if $(SHELL_FILES),shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES))

lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES)))

$(BUILD)/tidy/arch/x86/native.ok: TIDY_TARGET := --target=x86_64-linux-gnu
$(BUILD)/tidy/arch/arm64/native.ok: TIDY_TARGET := --target=aarch64-linux-gnu

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(TREE)) .clang-tidy
	$(call say,TIDY,$<)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(TIDY_TARGET) $(ALL_CPPFLAGS) -std=gnu11 $(WARNINGS) \
		-fno-caret-diagnostics
	@touch $@

clean:
	$(Q)rm -rf $(OBJ) $(BINARY) $(LIBRARY) $(BUILD)/man $(BUILD)/tidy $(BUILD)/deb

# Also removes whatever was downloaded.
distclean: clean
	$(Q)rm -rf build

ifneq ($(filter clean distclean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

-include $(OBJECTS:.o=.d)

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: all static lib check-libraries man install install-bin install-lib install-man uninstall \
	dist deb test renew-golden test-soak test-faults compare-peers test-guests fuzz lint format lint-format \
	lint-includes lint-headers lint-circles lint-shell lint-tidy clean distclean FORCE
