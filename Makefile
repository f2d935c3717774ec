VERSION := 0.1.0

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

OBJ := $(or $(O),build)/obj
BINARY := $(if $(O),$(O)/perfkit,perfkit)

MACHINE := $(shell $(CC) -dumpmachine)
ARCH := $(if $(filter x86_64-%,$(MACHINE)),x86,$(if $(filter aarch64-%,$(MACHINE)),arm64,generic))

SOURCES := $(sort $(filter-out arch/%/native.c,$(wildcard perfkit.c builtin/*.c tests/*.c \
	bench/*.c bench/*/*.c ui/*.c results/*.c arch/*.c arch/*/*.c util/*.c)) \
	$(wildcard arch/$(ARCH)/native.c))
OBJECTS := $(SOURCES:%.c=$(OBJ)/%.o)

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wundef -Wvla -Wwrite-strings $(if $(WERROR),-Werror)
ALL_CPPFLAGS := -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPERFKIT_VERSION='"$(VERSION)"' \
	$(shell $(PKG_CONFIG) --cflags libbsd jansson) $(CPPFLAGS)
ALL_CFLAGS := -std=gnu11 -pthread $(WARNINGS) $(CFLAGS)
# Lazy binding would resolve symbols inside timed windows, on small stacks.
ALL_LDFLAGS := -Wl,-z,now $(LDFLAGS)
LIBS := $(shell $(PKG_CONFIG) --libs libbsd jansson) -lm

Q := $(if $(filter 1,$(V)),,@)

all: $(BINARY)

$(BINARY): $(OBJECTS)
	$(Q)$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $(OBJECTS) $(LIBS)

$(OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(OBJ) $(BINARY)

-include $(OBJECTS:.o=.d)
.PHONY: all clean
